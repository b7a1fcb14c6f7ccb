"""The types that calls take and give, for annotations."""

import os
from collections.abc import Callable
from typing import Literal, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray


class Readable(Protocol):
    """An open binary file."""

    def read(self) -> bytes: ...


class Pixels(Protocol):
    """An array, or a Pillow image."""

    @property
    def __array_interface__(self) -> object: ...


class ArrayConvertible(Protocol):
    """A `minutia.Image`, a tensor, or whatever else NumPy can ask for its array."""

    def __array__(self) -> object: ...


AnyPath: TypeAlias = str | os.PathLike[str]
Bytes: TypeAlias = bytes | bytearray | memoryview
File: TypeAlias = AnyPath | Bytes | Readable
ImageLike: TypeAlias = File | Pixels | ArrayConvertible

Minutiae: TypeAlias = NDArray[np.float64]
"""A row for each: x, y, degrees, quality, and kind (0 unknown, 1 ending, 2 bifurcation)."""

Progress: TypeAlias = Callable[[int, int], object]
"""Is told how much is done, and how much there is."""

Standard: TypeAlias = Literal["iso", "iso2011", "ansi", "ansi2009"]


class OpenOptions(TypedDict, total=False):
    """What a file or an array may not say about itself. Calls take these as keywords."""

    dpi: float | None
    """The resolution, in place of the stated one."""
    pin_dpi: bool
    """The resolution is known to be right, so no other scale is tried."""
    min_contrast: float | None
    """The least contrast of a finger's ridges in grey levels, in place of 5."""
    size: tuple[int, int] | None
    """The width and height of raw pixels, or of an xyt file's image."""
    xyt: Literal["xyt", "m1"] | None
    """The convention of an xyt file."""
    card: Literal["compact", "normal"] | None
    """A file of no known kind is a card record of this form."""
