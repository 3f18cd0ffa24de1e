"""The name, colour and shape of each component, and the words for a step."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.models.mixture.components import Components
from workbench.ui.style.markers import Marker
from workbench.ui.style.theme import Theme, class_shape, rgb

# How much black (below 0) or white a class's colour takes on. Each shade must stand out from its region.
_TONES = {"light": (-0.55, 0.25), "dark": (-0.05, 0.75)}


def hex_colour(channels: Sequence[float]) -> str:
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


@lru_cache(maxsize=256)
def _shades(colour: str, amount: int, theme: Theme) -> list[str]:
    base = np.array(rgb(colour), dtype=float)
    tones: Floats = np.linspace(*_TONES[theme.name], amount) if amount > 1 else np.zeros(1)
    return [hex_colour(base + tone * (255 - base if tone > 0 else base)) for tone in tones]


def has_classes(components: Components) -> bool:
    return len(components.classes) > 1


def component_colours(components: Components, theme: Theme) -> list[str]:
    """Return a hue for each component, or with classes a shade of its class's colour."""
    if not has_classes(components):
        return [theme.class_colour(place) for place in range(len(components))]
    hues = map(theme.class_colour, components.classes.tolist())
    return [shade for hue in hues for shade in _shades(hue, components.per_class, theme)]


def component_markers(components: Components, size: float, theme: Theme) -> list[Marker]:
    """Return the marker of a point that belongs wholly to each component."""
    colours = component_colours(components, theme)
    if not has_classes(components):
        return [Marker(class_shape(place), size, colour) for place, colour in enumerate(colours)]
    pairs = zip(components.owners.tolist(), colours, strict=True)
    return [Marker(class_shape(code), size, colour, theme.class_colour(code)) for code, colour in pairs]


def component_names(components: Components, classes: Sequence[str]) -> list[str]:
    numbers = range(1, components.per_class + 1)
    if not has_classes(components):
        return [str(number) for number in numbers]
    sign = "#" if any(name[-1:].isdigit() for name in classes) else ""  # "3 1" would read as one number.
    return [f"{classes[code]} {sign}{number}" for code in components.classes for number in numbers]


def half_in_words(components: Components) -> str:
    """Return which half of which iteration a step is, and what happens in it."""
    if components.half == "start":
        return "Start: no point is assigned yet"
    what = {
        "E": "assign the points" if components.rules.hard else "share out the points",
        "M": "move the centres" if components.rules.is_k_means else "move the Gaussians",
    }
    return f"{components.half} step {(components.step + 1) // 2:,}: {what[components.half]}"
