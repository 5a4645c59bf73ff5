"""Works out what kind of region the caller has passed, and converts it for the native searches."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _geojson, _native
from inrect._arrays import as_array, as_mask, as_ring, is_contour, is_instance, is_pil
from inrect._errors import InputError, warn
from inrect._pixels import PIXEL_KEYWORDS, classify, classify_stack, is_stack, refuse_band_keywords

Encoded = bytes | str
"""A geometry as WKB, WKT or GeoJSON."""

Region = Encoded | NDArray[np.uint8] | NDArray[np.float64] | _native.File | _native.ClassifiedMask
"""An encoded geometry, a mask, a ring, what a file holds, or the inside pixels of an image."""

KINDS = "a 2-D array (a mask), a list of (x, y), a Path, a Shapely geometry, WKB, WKT, or a __geo_interface__"

LONGEST_PATH = 4096

ROOF_KEYWORDS = frozenset(("slope", "azimuth"))
"""No mask takes these options, so with one of them an array of shape (n, 3) is a ring with z values."""


def is_series(value: object) -> bool:
    """Tells whether a value holds many geometries."""
    if isinstance(value, np.ndarray):
        return value.dtype == object and value.ndim == 1
    if isinstance(value, list | tuple):
        return len(value) > 0 and (hasattr(value[0], "__geo_interface__") or isinstance(value[0], bytes | dict))
    return (
        is_instance(value, "geopandas", "GeoSeries", "GeoDataFrame")
        or is_instance(value, "geopandas.array", "GeometryArray")
        or (is_instance(value, "pandas", "Series") and is_series(np.asarray(value)))
    )


def encode(geometry: Any) -> Encoded | None:
    """Returns a geometry as WKB or text, or None if the value is not a geometry."""
    if _geojson.is_of_type(geometry, "FeatureCollection"):
        members = _geojson.members_of(geometry)
        if len(members) != 1:
            raise TypeError("this is a collection of features: pass it to inrect.find_many")
        return encode(members[0])
    if _geojson.is_of_type(geometry, "Feature"):
        return encode(_geojson.with_crs([geometry])[0])
    if isinstance(geometry, bytes | bytearray | memoryview):
        return bytes(geometry)
    if isinstance(geometry, str):
        if looks_like_path(geometry):
            raise InputError(f"{geometry!r} looks like the name of a file: pass pathlib.Path({geometry!r})")
        return geometry
    if is_instance(geometry, "shapely", "Geometry"):
        return bytes(sys.modules["shapely"].to_wkb(geometry, include_srid=True))
    mapping = geometry if isinstance(geometry, dict) else getattr(geometry, "__geo_interface__", None)
    if isinstance(mapping, dict) and mapping.get("type") == "FeatureCollection":
        raise TypeError("this is a collection of features: pass it to inrect.find_many")
    return None if mapping is None else _geojson.dumps(mapping)


def looks_like_path(text: str) -> bool:
    """Tells whether a string is a file's name. WKT ends in a parenthesis or in EMPTY, and GeoJSON in a brace."""
    if len(text) > LONGEST_PATH or text.rstrip().endswith((")", "}")):
        return False
    return os.path.splitext(text)[1][1:2].isalpha() or "/" in text or os.path.isfile(text)


def read_file(
    path: os.PathLike[Any],
    session: _native.Session,
    option: str | None = None,
    columns: Sequence[str] = (),
    axes: str | None = None,
) -> _native.File:
    """Reads a region, or else these `columns` of the named `option`'s layer, and issues the notes as warnings."""
    name = os.fsdecode(path)
    file = session.read_file(name, option is not None, option == "align_to", list(columns), axes)
    for note in file.notes:
        warn(f"{name}: {note}")
    return file


def _as_polygon(rings: Any, options: dict[str, Any]) -> str | None:
    """Returns the GeoJSON of a list of rings, or None if the items are not all rings."""

    def is_ring(ring: Any) -> bool:
        is_long = isinstance(ring, list | tuple | np.ndarray) and len(ring) > 2
        return is_long and np.shape(ring[0]) in ((2,), (1, 2), (3,))

    if not all(map(is_ring, rings)):
        return None
    arrays = [as_array(ring, "rings of (x, y) pairs") for ring in rings]
    if ROOF_KEYWORDS.isdisjoint(options) and _could_be_rgb(arrays, options):
        return None
    return str(encode({"type": "Polygon", "coordinates": [as_ring(array).tolist() for array in arrays]}))


def _could_be_rgb(rows: list[NDArray[Any]], options: dict[str, Any]) -> bool:
    """Tells whether lists of triples could be the rows of an image, and not rings with z values."""
    if any(row.shape != (len(rows[0]), 3) for row in rows):
        return False
    return not PIXEL_KEYWORDS.isdisjoint(options) or (len(rows) > 1 and all(row.dtype.kind != "f" for row in rows))


def _list_as_array(rows: Any, is_roof: bool) -> NDArray[Any]:
    """Returns a list as a contour or as pixels. Unlike an array, a list of pairs is seldom a mask."""
    array = as_array([list(row) if isinstance(row, str) else row for row in rows], KINDS)
    if array.dtype.kind == "U" and np.isin(array, ("0", "1")).all():
        return np.asarray(array == "1")
    if array.dtype == object and array.ndim == 2:
        # This converts decimals and fractions, and turns None into NaN.
        with suppress(OverflowError, TypeError, ValueError):
            array = array.astype(np.float64)
    if array.ndim == 2 and array.dtype.kind in "iuf":
        count, width = array.shape
        is_binary = ((array == 0) | (array == 1)).all()
        if width == 2 and not is_binary:
            return array[:, np.newaxis]
        if width == 2 and count > 2:
            warn("this list of 0 and 1 is taken as a mask; for a ring, pass shapely.Polygon(points)")
        elif width == 3 and count > 2 and not is_binary:
            if not is_roof:
                warn('this list is taken as a mask, but looks like coordinates; pass (x, y) pairs, or slope="z"')
        elif not is_binary and ((width == 4 and count > 2) or (count == 2 and width > 2)):
            warn("this list is taken as a mask, but looks like coordinates; for a ring, pass (x, y) pairs")
    return array


def as_only_region(region: Any, session: _native.Session, options: dict[str, Any]) -> Region:
    """Converts the region of a call that has just one, which may be the sheet or the disc of its options."""
    if "sheet" in options or "disc" in options:
        region = session.stock(region is not None)
    return as_region(region, session, options)


def as_region(region: Any, session: _native.Session, options: dict[str, Any]) -> Region:
    """Converts a region for a `Session`. `options` are the keywords as `given_options` returns them."""
    if isinstance(region, os.PathLike):
        refuse_band_keywords(options, "a file", has_axes=True)
        return read_file(region, session, axes=options.get("axes"))
    if is_stack(region, options):
        return classify_stack(region, session, options)
    is_list = isinstance(region, list | tuple) and len(region) > 0 and not hasattr(region, "__geo_interface__")
    if not isinstance(region, np.ndarray):
        encoded = _as_polygon(region, options) if is_list else encode(region)
        if encoded is not None:
            refuse_band_keywords(options, "polygons")
            return encoded
    is_roof = not ROOF_KEYWORDS.isdisjoint(options)
    array = _list_as_array(region, is_roof) if is_list else as_array(region, KINDS)
    if is_roof and array.shape[1:] == (3,) and array.dtype.kind in "iuf" and (ring := _as_polygon([array], options)):
        refuse_band_keywords(options, "polygons")
        return ring
    if is_contour(array):
        refuse_band_keywords(options, "polygons")
        return as_ring(array)
    if array.ndim == 2 and array.shape[1] == 2 and array.dtype != bool and not is_list:
        raise InputError("an (n, 2) array could be a mask or a ring: pass array != 0, or array.reshape(-1, 1, 2)")
    if not PIXEL_KEYWORDS.isdisjoint(options) or (array.ndim == 3 and is_pil(region)):
        return classify(array if is_list else region, array, session, options)
    return as_mask(array)
