"""Reads what an xarray says about its pixels, from the attributes that rioxarray, netCDF and ODC write."""

from __future__ import annotations

from typing import Any

import numpy as np

from inrect._errors import InputError

NODATA_KEYS = ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals")
MAP_KEYS = ("grid_mapping", "crs", "spatial_ref", "transform")
X_DIMENSIONS = ("x", "lon", "longitude", "easting")
SPATIAL_DIMENSIONS = (*X_DIMENSIONS, "y", "lat", "latitude", "northing")
FRAME_DIMENSIONS = ("time", "t", "z", "frame", "slice", "plane", "page", "depth", "level")
BAND_DIMENSIONS = ("band", "bands", "channel", "channels", "c", "rgb", "rgba", "color", "colour", "wavelength")


def nodata_of(array: Any) -> float | None:
    """Returns the value that stands for no data, if one is declared. For an array opened as masked, that is NaN."""
    for key in NODATA_KEYS:
        if array.attrs.get(key) is None:
            continue
        try:
            values = np.unique(np.array([one for one in np.ravel(array.attrs[key]) if one is not None], dtype=float))
        except (TypeError, ValueError):
            raise InputError(f"the array's {key} is no number: {array.attrs[key]!r}") from None
        if len(values) > 1:
            raise InputError(f"the array's {key} has several values: put NaN in their place, with where()")
        if len(values) == 1:
            return float(values[0])
    is_masked = array.dtype.kind == "f" and any(array.encoding.get(key) is not None for key in NODATA_KEYS)
    return float("nan") if is_masked else None


def is_georeferenced(array: Any) -> bool:
    return any(key in place for key in MAP_KEYS for place in (array.attrs, array.encoding, array.coords))


def axes_by_name(array: Any, unknown: str) -> str | None:
    """Returns a letter for each dimension, or None if their names do not tell the rows and the columns.

    Of three dimensions, one may get the letter `unknown`.
    """

    def letter_of(dimension: Any) -> str:
        name = str(dimension).lower()
        if name in SPATIAL_DIMENSIONS:
            return "s"
        if name in FRAME_DIMENSIONS or (dimension in array.coords and array[dimension].dtype.kind in "mM"):
            return "z"
        return "c" if name in BAND_DIMENSIONS else unknown

    letters = "".join(map(letter_of, array.dims))
    if letters.count("s") + letters.count(unknown) == 2:
        letters = letters.replace(unknown, "s")
    if letters.count("s") != 2 or letters.count("c") > 1 or (unknown in letters and array.ndim > 3):
        return None
    return letters.replace("s", "y", 1).replace("s", "x")
