"""Makes the crop of an xarray an xarray, with its coordinates, its attributes and its place on the map."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect._errors import warn
from inrect._xarray import X_DIMENSIONS

Affine = NDArray[np.float64]
"""A 3×3 matrix that takes (column, row, 1) to (x, y, 1). Pixels count from the top left corner of the first."""


def cropped(array: Any, axes: str, to_source: Affine, size: tuple[int, int], values: Any = None) -> Any:
    """Returns a crop of this (height, width). `values` are its pixels if it is rotated, and otherwise it is a view."""
    rows, columns = (array.dims[axes.index(letter)] for letter in "yx")
    if values is None:
        left, top = to_source[:2, 2].round().astype(int)
        crop = array.isel({rows: slice(top, top + size[0]), columns: slice(left, left + size[1])})
    else:
        crop = _rotated(array, (rows, columns), to_source, size, values)
    # Statistics and bounds are those of the whole image.
    crop.attrs = {
        key: value for key, value in array.attrs.items() if str(key).split("_")[0] not in ("STATISTICS", "bounds")
    }

    # A transform counts along x first, whichever dimension comes first in the array.
    if str(rows).lower() in X_DIMENSIONS:
        rows, columns, to_source = columns, rows, to_source[[1, 0, 2]][:, [1, 0, 2]]

    def moved(stated: Any) -> list[float]:
        old = np.array([*np.reshape(stated, (2, 3)), (0, 0, 1)], float)
        return [float(number) for number in (_current(old, array, columns, rows) @ to_source).ravel()]

    stated = crop.attrs.get("transform")
    if stated is not None and not isinstance(stated, str) and len(stated) in (6, 9):
        numbers = moved(tuple(stated)[:6])
        is_affine = hasattr(stated, "to_gdal")
        crop.attrs["transform"] = type(stated)(*numbers[:6]) if is_affine else tuple(numbers[: len(stated)])
    for name, mapping in array.coords.items():
        if mapping.ndim > 0 or mapping.attrs.keys().isdisjoint(("GeoTransform", "gcps", "rpcs")):
            continue
        crop = crop.assign_coords({name: mapping.variable.copy(deep=True)})
        attrs = crop.coords[name].attrs
        if "GeoTransform" in attrs:
            # GDAL puts each origin first.
            numbers = moved(np.array(attrs["GeoTransform"].split(), float)[[1, 2, 0, 4, 5, 3]])
            attrs["GeoTransform"] = " ".join(repr(numbers[index]) for index in (2, 0, 1, 5, 3, 4))
        if "gcps" in attrs:
            attrs["gcps"] = _moved_control_points(attrs["gcps"], to_source)
        if attrs.pop("rpcs", None) is not None:
            warn("the crop loses its RPCs: the command `inrect crop` keeps them")
    return crop


def _moved_control_points(stated: Any, to_source: Affine) -> Any:
    """Returns rioxarray's ground control points, which are GeoJSON or its text, in the pixels of the crop."""
    points = json.loads(stated if isinstance(stated, str) else json.dumps(stated))
    for point in points["features"]:
        place = point["properties"]
        place["col"], place["row"], _ = np.linalg.solve(to_source, (place["col"], place["row"], 1)).tolist()
    return json.dumps(points) if isinstance(stated, str) else points


def _current(stated: Affine, array: Any, columns: Any, rows: Any) -> Affine:
    """Returns the transform that the coordinates give, since slicing an xarray leaves the stated one out of date."""
    current = stated.copy()
    if stated[0, 1] == stated[1, 0] == 0:
        for axis, name in enumerate((columns, rows)):
            if name in array.coords and array.sizes[name] > 1 and array[name].dtype.kind in "iuf":
                centres = np.asarray(array[name], float)
                step = (centres[-1] - centres[0]) / (len(centres) - 1)
                # The stated numbers are the more precise, as long as they put the pixels in the same places.
                ends = stated[axis, 2] + stated[axis, axis] * np.array([0.5, len(centres) - 0.5])
                if np.abs(ends - centres[[0, -1]]).max() > 0.1 * abs(step):
                    current[axis, axis], current[axis, 2] = step, centres[0] - step / 2
    return current


def _rotated(array: Any, dims: tuple[Any, Any], to_source: Affine, size: tuple[int, int], values: Any) -> Any:
    """Returns a rotated crop. Its spatial coordinates vary along both dimensions, so `x` becomes `xc`, as in CF."""
    rows, columns = np.mgrid[: size[0], : size[1]] + 0.5
    x, y = np.tensordot(to_source[:2], [columns, rows, np.ones(size)], 1) - 0.5
    places = {dims[0]: y, dims[1]: x}
    nearest = {
        name: type(array.variable)(dims, place.round().astype(int).clip(0, array.sizes[name] - 1))
        for name, place in places.items()
    }
    coords = {}
    for name, old in array.coords.items():
        new = old.variable.to_base_variable().isel(nearest, missing_dims="ignore")
        if name in places and old.dtype.kind in "iuf" and old.size > 1:
            # This interpolates, and extends the first and the last step to the image's edge.
            centres = np.asarray(old, float)
            before = np.floor(places[name]).astype(int).clip(0, old.size - 2)
            new = new.copy(data=centres[before] + (places[name] - before) * np.diff(centres)[before])
            new.attrs.pop("axis", None)
        coords[f"{name}c" if name in places else name] = new
    crop = type(array)(values, coords, array.dims, array.name)
    crop.encoding = dict(array.encoding)
    return crop
