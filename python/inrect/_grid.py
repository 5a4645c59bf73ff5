"""Derives an xarray's grid from its coordinates, so that the option `mask` can be fitted to it as to a file."""

from __future__ import annotations

from typing import Any

import numpy as np

from inrect._arrays import is_xarray
from inrect._xarray import SPATIAL_DIMENSIONS

Grid = tuple[list[list[float]], str | None]
"""A transform from pixels to coordinates, and the CRS if one is stated. The transform has a row for x and one for y,
each with the value at the top left corner, the change for one column, and the change for one row."""

X_DIMENSIONS = ("x", "lon", "longitude")

# Coordinates are evenly spaced if each lies within this fraction of a pixel of its place.
EVEN = 0.01


def grid_of(array: Any) -> Grid | None:
    """Returns the grid of an xarray that has evenly spaced coordinates for x and y, and None for anything else."""
    if not is_xarray(array):
        return None
    names = [name for name in array.dims if str(name).lower() in SPATIAL_DIMENSIONS and name in array.coords]
    if len(names) != 2:
        return None
    rows, columns = (_edge_and_step(np.asarray(array.coords[name])) for name in names)
    if rows is None or columns is None:
        return None
    transform = [[columns[0], columns[1], 0.0], [rows[0], 0.0, rows[1]]]
    return transform[::-1] if str(names[0]).lower() in X_DIMENSIONS else transform, _crs_of(array)


def _edge_and_step(centres: Any) -> tuple[float, float] | None:
    """Returns the outer edge of the first pixel, and the distance between two, if the pixels are evenly spaced."""
    if len(centres) < 2 or centres.dtype.kind not in "iuf":
        return None
    even, step = np.linspace(float(centres[0]), float(centres[-1]), len(centres), retstep=True)
    is_even = np.abs(centres - even).max() < EVEN * abs(step)
    return (float(even[0] - step / 2), float(step)) if is_even else None


def _crs_of(array: Any) -> str | None:
    """Returns the CRS from the grid mapping of the CF conventions, or else from the attribute `crs`."""
    name = array.attrs.get("grid_mapping") or array.encoding.get("grid_mapping") or "spatial_ref"
    mapping = array.coords[name].attrs if name in array.coords else {}
    crs = mapping.get("crs_wkt") or mapping.get("spatial_ref") or array.attrs.get("crs")
    return None if crs is None else str(crs)
