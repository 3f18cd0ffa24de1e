"""How far apart two colours look, to usual eyes and to those that lack one kind of cone."""

import numpy as np

# On linear RGB: Machado, Oliveira and Fernandes (2009), at full severity.
EYES = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colours):
    values = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def lab(colours, eye):
    xyz = np.clip(linear(colours) @ np.transpose(EYES[eye]), 0, 1) @ _TO_XYZ.T / _TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def distances(these, those, eye):
    """CIELAB's ΔE. About 2 can just be seen."""
    return np.linalg.norm(lab(these, eye)[:, None] - lab(those, eye), axis=2)


def contrasts(colours, ground):
    own, under = linear(colours) @ _TO_XYZ[1] + 0.05, linear([ground]) @ _TO_XYZ[1] + 0.05
    return np.maximum(own / under, under / own)
