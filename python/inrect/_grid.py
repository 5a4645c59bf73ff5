"""Derives an xarray's grid from its coordinates, so that the option `mask` can be fitted to it as to a file."""

from __future__ import annotations

from typing import Any

import numpy as np

from inrect._arrays import is_xarray
from inrect._errors import OptionError
from inrect._xarray import SPATIAL_DIMENSIONS, X_DIMENSIONS

Grid = tuple[list[list[float]], str | None]
"""A transform from pixels to coordinates, and the CRS if one is stated. The transform has a row for x and one for y,
each with the value at the top left corner, the change for one column, and the change for one row."""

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


def grid_beside(image: Any, options: dict[str, Any]) -> Grid | None:
    """Returns an image's grid, for the option `mask`.

    Without two grids, a mask is matched pixel by pixel. This raises if two xarrays say that their pixels do not match.
    """
    grid = grid_of(image)
    mask: Any = options.get("mask")
    if is_xarray(image) and not is_xarray(mask) and getattr(mask, "ndim", 0) == 3 and "axes" not in options:
        raise OptionError("mask: its axes have no names, as the image's do: pass an xarray, or axes for both")
    if is_xarray(image) and is_xarray(mask) and not (grid and grid_of(mask)):
        shared = [name for name in mask.dims if name in image.dims]
        if shared != [name for name in image.dims if name in shared]:
            raise OptionError(f"mask: its dimensions {mask.dims} are not in the order of the image's: transpose it")
        for name in shared:
            are_labelled = name in image.coords and name in mask.coords and mask.sizes[name] > 1
            if are_labelled and not np.array_equal(image[name], mask[name]):
                raise OptionError(
                    f"mask: its coordinates {name!r} are not the image's: reindex it, or pass mask.values"
                )
        if len({_mapping_of(array).get("GeoTransform") for array in (image, mask)} - {None}) > 1:
            raise OptionError("mask: its transform is not the image's: give both coordinates, or pass mask.values")
    return grid


def _edge_and_step(centres: Any) -> tuple[float, float] | None:
    """Returns the outer edge of the first pixel, and the distance between two, if the pixels are evenly spaced."""
    if len(centres) < 2 or centres.dtype.kind not in "iuf":
        return None
    even, step = np.linspace(float(centres[0]), float(centres[-1]), len(centres), retstep=True)
    is_even = np.abs(centres - even).max() < EVEN * abs(step)
    return (float(even[0] - step / 2), float(step)) if is_even else None


def _mapping_of(array: Any) -> Any:
    """Returns the attributes of the grid mapping of the CF conventions, which may be none."""
    name = array.attrs.get("grid_mapping") or array.encoding.get("grid_mapping") or "spatial_ref"
    return array.coords[name].attrs if name in array.coords else {}


def _crs_of(array: Any) -> str | None:
    """Returns the CRS from the grid mapping, or else from the attribute `crs`."""
    mapping = _mapping_of(array)
    crs = mapping.get("crs_wkt") or mapping.get("spatial_ref") or array.attrs.get("crs")
    return None if crs is None else str(crs).removeprefix("+init=")
