"""Reads the named arrays in a MATLAB or NumPy file. Sizes are checked first, and nothing is unpickled."""

import io
import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from struct import unpack_from
from typing import IO, Any

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled, checkpoint
from workbench.core.wording import listing
from workbench.files.tables import limits
from workbench.files.tables.compression import ZIP
from workbench.files.tables.spelling import quoted

Variables = dict[str, Any]  # Arrays, dense or sparse, and None for what cannot be read.

_NUMPY, _HDF5 = b"\x93NUMPY", b"\x89HDF"
_MATLAB = re.compile(rb"MATLAB \d\.\d MAT-file")
_OCTAVE = re.compile(rb"# Created by Octave|Octave-1-[LB]")
_HDF5_AT = 512
_COMPRESSED = 15
_PIECE = 16_384


def variables_in(raw: bytes, name: str) -> tuple[Variables, list[str]] | None:
    """The file's arrays by name and notes on what is left unread, or None for a file of another kind."""
    named_mat = bool(re.search(r"\.mat(\.\w+)?$", name, re.IGNORECASE))  # Also as “data.mat.gz”.
    # Some releases of MATLAB write “7.0” at the head of an HDF5 file.
    is_hdf5 = _MATLAB.match(raw) and (raw.startswith(b"MATLAB 7.3") or raw.startswith(_HDF5, _HDF5_AT))
    if (
        is_hdf5
        or raw.startswith(b"Octave-1-")
        or (named_mat and (raw.startswith(_HDF5) or _OCTAVE.match(raw)))
    ):
        kind = "Octave’s own format" if _OCTAVE.match(raw) else "MATLAB’s v7.3 format (HDF5)"
        raise WorkbenchError(
            f"“{name}” is in {kind}, which cannot be read; save it again with save('data.mat', '-v7')."
        )
    with _refusing_damage(name):
        if _MATLAB.match(raw) or (named_mat and b"\0" in raw[:4]):  # Version 4 has no signature.
            return _matlab(raw, name)
        if raw.startswith(_NUMPY):
            return _without_objects({Path(name).stem: _numpy(io.BytesIO(raw), name)}, name)
    if not raw.startswith(ZIP) or not re.match(rb"(?s).{30}[^\0]{1,255}?\.npy", raw[:300]):
        return None
    with _refusing_damage(name), zipfile.ZipFile(io.BytesIO(raw)) as archive:
        limits.check_unpacked(name, sum(part.file_size for part in archive.infolist()))
        parts = [part for part in archive.namelist() if part.endswith(".npy")]
        return _without_objects({part[:-4]: _numpy(archive.open(part), name) for part in parts}, name)


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    """Reports any failure inside it as a damaged file, since numpy and scipy raise many types of error."""
    try:
        yield
    except (WorkbenchError, Cancelled):
        raise
    except Exception as error:
        raise WorkbenchError(f"“{name}” is damaged and cannot be read; save the arrays again.") from error


def _numpy(stream: IO[bytes], name: str) -> Any:
    """Reads one .npy array. Returns None for Python objects, which only unpickling could read."""
    checkpoint(0.0)
    npy: Any = np.lib.format
    with stream:
        first_version = npy.read_magic(stream) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0)(stream)
        if dtype.hasobject:
            return None
        limits.check_cells(name, math.prod(shape))
        limits.check_unpacked(name, math.prod(shape) * dtype.itemsize)
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)


def _without_objects(found: Variables, name: str) -> tuple[Variables, list[str]]:
    if pickled := [quoted(key) for key, array in found.items() if array is None]:
        said = f"{listing(pickled)} in “{name}”: Python objects are not read, as that could run code."
        if all(array is None or np.ndim(array) < 2 for array in found.values()):
            raise WorkbenchError(f"{said} Save arrays of numbers or of str.")
        return found, [f"Left out: {said} Save arrays of numbers or of str."]
    if {"format", "shape", "data"} <= found.keys():  # As scipy.sparse.save_npz writes a matrix.
        return {Path(name).stem: _sparse(found, name)}, []
    return found, []


def _sparse(parts: Variables, name: str) -> Any:
    from scipy import sparse

    shape, layout = tuple(parts["shape"].tolist()), parts["format"].astype(str).item()
    limits.check_cells(name, max(math.prod(shape), *shape))
    if layout == "coo":
        return sparse.coo_array((parts["data"], (parts["row"], parts["col"])), shape=shape)
    kind: Any = {"csr": sparse.csr_array, "csc": sparse.csc_array}[layout]
    matrix = kind((parts["data"], parts["indices"], parts["indptr"]), shape=shape)
    matrix.check_format()
    return matrix


def _matlab(raw: bytes, name: str) -> tuple[Variables, list[str]]:
    from scipy.io.matlab import varmats_from_mat

    whole: Any = io.BytesIO(raw)  # scipy's stubs allow only a path.
    loaded: Variables = {}
    with warnings.catch_warnings(action="ignore"):
        if _MATLAB.match(raw):
            _check_inflated(raw, name)
        # One at a time, as scipy cannot list a file's variables if one is a table or another object.
        for key, stream in varmats_from_mat(whole) if _MATLAB.match(raw) else [("all", whole)]:
            if key:  # The nameless one has the objects' contents.
                loaded |= _matlab_variables(stream, name)
    found: Variables = {}
    for key, value in loaded.items():
        if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:  # A struct.
            found |= {f"{key}.{field}": _plain(value[field].item()) for field in value.dtype.names}
        elif not key.startswith("__"):
            found[key] = _plain(value)
    unread = [quoted(key) for key, array in found.items() if array is None]
    note = (
        f"Left out, as no plain matrix: {listing(unread)}. Save a MATLAB table with writetable, "
        "and convert categorical or string arrays with cellstr."
    )
    return found, [note] if unread else []


def _matlab_variables(stream: Any, name: str) -> Variables:
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import MatlabOpaque

    checkpoint(0.0)
    with suppress(TypeError):  # An object has no shape.
        for _, shape, kind in whosmat(stream):
            if kind != "sparse":
                limits.check_cells(name, math.prod(shape))
    loaded: Variables = dict(loadmat(stream))
    if isinstance(loaded.get("None"), MatlabOpaque):  # scipy gives an object's name as its first field.
        loaded[loaded.pop("None")[0][0].decode()] = None
    return loaded


def _plain(value: Any) -> Any:
    """Returns a matrix as it is, a cell array of single texts or numbers as a matrix, and otherwise None."""
    if hasattr(value, "toarray"):
        value.tocsc().check_format()
        return value
    if not isinstance(value, np.ndarray) or value.dtype.names:
        return None
    if not value.dtype.hasobject:
        return value
    if not all(isinstance(c, np.ndarray) and c.size <= 1 and not c.dtype.hasobject for c in value.flat):
        return None
    return np.array([str(c.item()) if c.size else "" for c in value.flat], object).reshape(value.shape)


def _check_inflated(raw: bytes, name: str) -> None:
    """Refuses a MAT-file that inflates past the limit.

    The file does not say how large its compressed variables are, so they are counted piece by piece.
    """
    order = "<" if raw[126:128] == b"IM" else ">"
    at, total = 128, 0
    while at + 8 <= len(raw):
        kind, length = unpack_from(f"{order}II", raw, at)
        at, start = min(at + 8 + length, len(raw)), at + 8
        if kind == _COMPRESSED:
            inflater = zlib.decompressobj()
            for place in range(start, at, _PIECE):
                checkpoint(0.0)
                total += len(inflater.decompress(raw[place : min(place + _PIECE, at)]))
                limits.check_unpacked(name, total)
