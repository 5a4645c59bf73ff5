"""Converts obstacles and lines to align to, with the attributes that the options need of them."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Sized
from typing import Any

import numpy as np

from inrect import _geojson, _native
from inrect._arrays import is_instance
from inrect._errors import OptionError
from inrect._regions import Encoded, encode, is_series
from inrect._tables import Table, as_table, has_labels_for, index_of, is_column, values_of

Layer = _native.File | tuple[list[Encoded | None], str | None, list[str], dict[str, Any]]
"""A file, or geometries with their CRS, the names of their attributes, and the values of those that are needed."""

OWN_DISTANCES = "the distances"
"""The name of the column that an array with a distance for each obstacle becomes."""


def avoid_pairs(value: Any) -> list[tuple[Any, Any]]:
    """Returns the geometries and the distance of each layer to avoid."""
    if value is None:
        return []
    if isinstance(value, list | tuple) and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in value):
        return [(geometries, distance) for geometries, distance in value]
    raise TypeError("avoid: pass a list of (geometries, distance), such as [(buildings, 4)]")


def definition_of(crs: Any) -> str | None:
    """Returns the WKT of a pyproj CRS."""
    return None if crs is None else str(crs.to_wkt())


def listed_layer(name: str, layer: Any, wanted: list[str], distances: Any = None) -> Layer:
    """Converts the geometries of the named option, with the `wanted` columns and perhaps a distance for each."""
    table = as_table(layer) or Table(layer, [], lambda column: None)
    encoded = _geometries(name, table.geometry)
    given = {column: table.column(column) for column in wanted if column in table.columns}
    if is_column(distances):
        given[OWN_DISTANCES] = distances
    index = index_of(table.geometry)
    columns = {column: values_of(name, values, index, len(encoded), "obstacles") for column, values in given.items()}
    return encoded, definition_of(getattr(table.geometry, "crs", None)), table.columns, columns


def are_distances_of_obstacles(distances: Any, layer: Any, regions: Any) -> bool:
    """Tells whether an array has a distance for each obstacle, not for each region. Raises if it could be either."""
    if not is_column(distances) or hasattr(distances, "dask"):
        return False
    obstacles, regions = (table.geometry if (table := as_table(rows)) else rows for rows in (layer, regions))
    fits_obstacles = _is_many(obstacles) and _could_belong_to(distances, obstacles)
    if not isinstance(regions, Sized) or isinstance(regions, str) or hasattr(regions, "dask"):
        # These regions cannot be counted yet. A Dask frame would take whatever has its labels.
        is_in_doubt = fits_obstacles or (hasattr(regions, "dask") and isinstance(layer, os.PathLike))
    elif not _could_belong_to(distances, regions):
        return fits_obstacles
    elif index_of(distances) is None:
        is_in_doubt = fits_obstacles or isinstance(layer, os.PathLike)
    elif _shares_index(distances, regions):
        is_in_doubt = fits_obstacles and len(distances) == len(obstacles)
    else:
        # Labels that count from 0 cover any frame that is no longer, whichever table they come from.
        is_in_doubt = fits_obstacles or distances.index.dtype.kind in "iu"
    if is_in_doubt:
        raise OptionError(
            "avoid: these distances could belong to the obstacles or to the regions: make them a column, and pass "
            '"@name" for one of the obstacles, or "{name}" for one of the regions'
        )
    return False


def _shares_index(column: Any, rows: Any) -> bool:
    """Tells whether a Series was taken or computed from these very rows, and does not merely have equal labels."""
    own, theirs = index_of(column), index_of(rows)
    return own is not None and theirs is not None and bool(own.is_(theirs))


def _could_belong_to(column: Any, rows: Any) -> bool:
    if index_of(column) is not None and index_of(rows) is not None:
        return has_labels_for(column, rows.index)
    return len(column) == len(rows)


def _is_many(obstacles: Any) -> bool:
    return is_series(obstacles) or isinstance(obstacles, list | tuple)


def _geometries(name: str, obstacles: Any) -> list[Encoded | None]:
    """Returns each geometry encoded, and None for a missing one, so that it stays in step with its attributes."""
    if is_instance(obstacles, "geopandas", "GeoSeries"):
        return [wkb if isinstance(wkb, bytes) else None for wkb in obstacles.to_wkb(include_srid=True)]
    is_texts = isinstance(obstacles, np.ndarray) and obstacles.dtype.kind == "U"
    encoded: list[Encoded | None] = []
    for obstacle in _geojson.with_crs(obstacles) if _is_many(obstacles) or is_texts else [obstacles]:
        one = None if obstacle is None else encode(obstacle)
        if one is None and obstacle is not None:
            raise TypeError(f"{name}: pass geometries, such as shapely.Point(x, y), not {reprlib.repr(obstacle)}")
        encoded.append(one)
    return encoded
