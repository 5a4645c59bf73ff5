"""Searches many regions in one call, and returns the results by column."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _geojson, _native
from inrect._arrays import is_instance
from inrect._errors import InputError, OptionError, warn, warn_of
from inrect._layers import definition_of
from inrect._options import POINTS, SIZES, given_options, make_session, positive_integer
from inrect._pixels import refuse_band_keywords
from inrect._regions import Region, as_region
from inrect._results import PolygonResult
from inrect._streams import ArrowArray, ArrowStream, Stream, open_stream
from inrect._tables import as_table, has_other_labels, values_of
from inrect._varying import as_templates, named_in

# This many regions are converted at once, which bounds the memory for their coordinates.
CHUNK = 1 << 16

SHAPELY_POLYGON = 3

# These are the columns of the table that a Results holds. Pickles hold that table, so a new column comes last.
PLACES: dict[str, int | slice] = {
    "area": 0,
    "width": 1,
    "height": 2,
    "angle": 3,
    "upper_bound": 4,
    "capped": 5,
    "repaired": 6,
    "center": slice(7, 9),
    "corners": slice(9, 17),
    "outside": 17,
}
TABLE_WIDTH = 18

# A table of results starts with these columns.
NUMBERS = ("area", "width", "height", "angle", "upper_bound")

# Beside the input's columns, those of the results get this prefix, as in the command's outputs.
PREFIX = "rect_"


class Results:
    """The results of `find_many` by column, in input order.

    A miss has area 0 and NaN corners. A bad region has NaN throughout, and its message in `error`. `results[i]` is
    a PolygonResult, or None for either.

    It is also an Arrow table with the columns of `to_geodataframe`, so pyarrow, Polars and DuckDB take it as it is.

    Attributes:
        area, width, height, angle, upper_bound: Floats, of shape (n,).
        outside: With `max_outside`, the number of outside pixels in each rectangle, and otherwise NaN.
        center: Shape (n, 2).
        corners: Shape (n, 4, 2), counter-clockwise.
        x, y, slices: For masks, the first pixel of each rectangle, and its rows and columns. They are NaN or None
            unless the rectangle is axis-aligned and of whole pixels.
        repaired: Whether the input was invalid.
        error: The message of each bad region, and None for the others.
        geographic, units: How all regions were measured.
    """

    def __init__(
        self,
        table: NDArray[np.float64],
        errors: dict[int, str],
        geographic: bool,
        units: str | None,
        index: Any,
        crs: Any,
    ) -> None:
        if table.shape[1] < TABLE_WIDTH:
            # This table is from the pickle of an earlier release.
            table = np.pad(table, [(0, 0), (0, TABLE_WIDTH - table.shape[1])], constant_values=np.nan)
        self._table, self._errors, self._index, self._crs = table, errors, index, crs
        self.geographic, self.units = geographic, units
        columns = {name: table[:, place] for name, place in PLACES.items()}
        self.area, self.width, self.height = columns["area"], columns["width"], columns["height"]
        self.angle, self.upper_bound, self.outside = columns["angle"], columns["upper_bound"], columns["outside"]
        self.center, self.corners = columns["center"], columns["corners"].reshape(-1, 4, 2)
        self.repaired: NDArray[np.bool_] = columns["repaired"] == 1
        self.error: NDArray[np.object_] = np.full(len(table), None)
        self.error[list(errors)] = np.array(list(errors.values()), dtype=object)

    def __reduce__(self) -> tuple[Any, ...]:
        return Results, (self._table, self._errors, self.geographic, self.units, self._index, self._crs)

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, position: int) -> PolygonResult | None:
        row = self._table[int(position)].tolist()
        keys = {name: row[place] for name, place in PLACES.items() if name not in ("capped", "outside")}
        if not keys["area"] > 0:
            return None
        keys["center"] = tuple(keys["center"])
        keys["corners"] = tuple(zip(keys["corners"][::2], keys["corners"][1::2], strict=True))
        keys["repaired"] = keys["repaired"] == 1
        return PolygonResult(**keys, geographic=self.geographic, units=self.units)

    def __iter__(self) -> Iterator[PolygonResult | None]:
        return (self[position] for position in range(len(self)))

    def __repr__(self) -> str:
        return f"<inrect.Results: {len(self)} regions, {(self.area > 0).sum()} found, {len(self._errors)} bad>"

    @cached_property
    def slices(self) -> list[tuple[slice, slice] | None]:
        return [getattr(result, "slices", None) for result in self]

    @cached_property
    def x(self) -> NDArray[np.float64]:
        return np.array([window[1].start if window else np.nan for window in self.slices], dtype=np.float64)

    @cached_property
    def y(self) -> NDArray[np.float64]:
        return np.array([window[0].start if window else np.nan for window in self.slices], dtype=np.float64)

    def to_shapely(self) -> NDArray[np.object_]:
        """Returns an array of Shapely polygons, with None where there is no rectangle."""
        import shapely

        polygons, found = np.full(len(self), None), self.area > 0
        polygons[found] = shapely.polygons(self.corners[found])
        return polygons

    def to_geodataframe(self, *, columns_of: Any = None) -> Any:
        """Returns a GeoDataFrame with the input's index and CRS.

        Read the area as `frame["area"]`, since `frame.area` is the planar area that GeoPandas computes.

        `columns_of` is the frame that was searched, or some of its columns. They then come first, without its
        geometry, and the results are named `rect_area`, `rect_width` and so on. A name that is taken is refused.
        """
        import geopandas
        import pandas

        columns = {name: getattr(self, name) for name in (*NUMBERS, "repaired")}
        columns["error"] = pandas.array(self.error, dtype="string")
        geometry = geopandas.array.from_shapely(self.to_shapely(), crs=self._crs)
        if columns_of is None:
            return geopandas.GeoDataFrame({**columns, "geometry": geometry}, index=self._index)
        added = {PREFIX + name: values for name, values in columns.items()} | {"geometry": geometry}
        kept = self._columns_to_keep(columns_of)
        if taken := [name for name in added if name in kept.columns]:
            raise OptionError(f"the input has a column {taken[0]!r}, as the results do: rename it, or leave it out")
        return geopandas.GeoDataFrame(kept.assign(**added), geometry="geometry")

    def _columns_to_keep(self, frame: Any) -> Any:
        """Returns a plain DataFrame without the frame's geometry. Raises unless its rows are those of the results."""
        import pandas

        if not isinstance(frame, pandas.DataFrame):
            raise TypeError(f"columns_of: pass a DataFrame, not {type(frame).__name__}")
        if len(frame) != len(self):
            raise OptionError(f"columns_of: there are {len(frame)} rows for {len(self)} regions")
        if self._index is not None and not frame.index.equals(self._index):
            raise OptionError("columns_of: the frame does not have the regions' index")
        if self._index is None and has_other_labels(frame):
            raise OptionError("columns_of: the regions have no index; for the frame's order, reset its index")
        geometry = frame.active_geometry_name if is_instance(frame, "geopandas", "GeoDataFrame") else None
        return pandas.DataFrame(frame).drop(columns=[] if geometry is None else [geometry], errors="ignore")

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Returns the table as an Arrow stream, with null for NaN. Its geometry is geoarrow.wkb, with the CRS."""
        numbers = [(name, getattr(self, name)) for name in NUMBERS]
        return _native.arrow_stream(numbers, self.repaired, self._errors, self.corners, _crs_for_arrow(self._crs))


def _crs_for_arrow(crs: Any) -> str | None:
    """Returns a CRS as PROJJSON if pyproj can say it, since pyproj has the register's own definition of each code."""
    if isinstance(crs, str) and not crs.startswith("{"):
        # pyproj's error for a CRS that it does not know is a RuntimeError.
        with suppress(ImportError, RuntimeError):
            import pyproj

            crs = pyproj.CRS(crs)
    return crs if crs is None or isinstance(crs, str) else str(crs.to_json())


def find_many(
    regions: Iterable[Any] | os.PathLike[Any] | ArrowArray | ArrowStream,
    *,
    threads: int | None = None,
    layer: str | None = None,
    **options: Any,
) -> Results:
    """Runs `find` for each region, on all cores or on this many `threads`. One bad region does not stop the rest.

    `regions` is a GeoSeries, a GeoDataFrame, the path of a layer, an Arrow column or table, or any sequence of what
    `find` takes; None is an empty region. `layer` names a layer of the file, or the regions' column in an Arrow table.
    Regions in longitude and latitude or Web Mercator are measured in metres, unless `geographic=False`. Without a
    CRS, the first geometry's SRID counts. For a mask, the corners are those of its pixels as unit squares.

    An option may be an array or a Series with a value for each region: for a pair, two of them or one of shape (n, 2).
    With a GeoDataFrame, a table or a file, "{name}" within a value stands for that column. A bad value is that
    region's error.
    """
    return solve_many(regions, threads, *as_templates(options, regions), layer=layer)


def solve_many(
    regions: Any, threads: int | None, options: dict[str, Any], given: dict[str, Any], layer: str | None = None
) -> Results:
    """Does the work of `find_many`. `options` and `given` are the options and the columns from `as_templates`."""
    options = given_options(options)
    if "ties" in options:
        raise OptionError("ties: the results have one row for each region; pass each region to inrect.find")
    session, names = make_session("find", options), list(given)
    session.stock(has_region=True)
    threads = None if threads is None else positive_integer("threads", threads)
    if stream := open_stream(regions, session, options, layer):
        return _solve_stream(stream, session, threads, options, given)
    if source := as_table(regions):
        names += source.columns
        given = {name: source.column(name) for name in named_in(options, source)} | given
        regions = source.geometry
    index = regions.index if is_instance(regions, "pandas", "Series") else None
    crs = getattr(regions, "crs", None)
    items = _as_objects(regions)
    batch = _native.Batch(session, definition_of(crs), threads, names, list(PLACES))
    varying = {name: values_of(name, column, index, len(items)) for name, column in given.items()}
    _check_crs_of(given, batch)
    _warn_of_pairs(options, len(items))
    table = np.empty((len(items), TABLE_WIDTH))
    errors: dict[int, str] = {}
    for start in range(0, len(items), CHUNK):
        chunk = _Chunk(items[start : start + CHUNK], session, options, reads_srids=crs is None)
        rows = table[start : start + CHUNK]
        attributes = {name: values[start : start + CHUNK] for name, values in varying.items()}
        numbers, faults = batch.solve(chunk.points, chunk.ends, chunk.others, attributes)
        rows[:] = numbers.reshape(rows.shape)
        rows[[position for position, _ in chunk.errors]] = np.nan
        errors.update(faults + [(start + position, error) for position, error in chunk.errors])
    return _finish(batch, table, errors, index, crs)


def _solve_stream(
    stream: Stream, session: _native.Session, threads: int | None, options: dict[str, Any], given: dict[str, Any]
) -> Results:
    refuse_band_keywords(options, "polygons")
    batch = _native.Batch(session, stream, threads, [*given, *stream.columns], list(PLACES))
    _check_crs_of(given, batch)
    for name, column in given.items():
        if has_other_labels(column):
            raise OptionError(f"{name}: the regions have no index to match; for the Series's order, pass .to_numpy()")
    varying = {name: values_of(name, column, None, len(column)) for name, column in given.items()}
    if isinstance(stream, _native.LayerFile):
        numbers, errors = batch.solve_file(stream, varying)
    else:
        numbers, errors = batch.solve_arrow(stream, varying)
    table = numbers.reshape(-1, TABLE_WIDTH)
    # A stream tells only at its end how many regions it has.
    for name, values in varying.items():
        if len(values) != len(table):
            raise OptionError(f"{name}: there are {len(values)} values for {len(table)} regions")
    _warn_of_pairs(options, len(table))
    return _finish(batch, table, dict(errors), None, stream.crs)


def _check_crs_of(columns: dict[str, Any], batch: _native.Batch) -> None:
    for name, column in columns.items():
        if theirs := definition_of(getattr(column, "crs", None)):
            batch.check_crs(name, theirs)


def _warn_of_pairs(options: dict[str, Any], count: int) -> None:
    for name in (*SIZES, *POINTS):
        if count == 2 and is_instance(options.get(name), "pandas", "Series"):
            warn(f"{name}: this Series is taken as one pair for both regions; for a pair each, pass two Series")


def _finish(batch: _native.Batch, table: NDArray[np.float64], errors: dict[int, str], index: Any, crs: Any) -> Results:
    on_ground, units, own_crs, warnings = batch.finish()
    warn_of(warnings)
    return Results(table, errors, on_ground, units, index, own_crs or crs)


def _as_objects(regions: Any) -> NDArray[np.object_]:
    """Returns the regions as a 1-D array of objects. Raises if they are one region and not many."""
    if is_instance(regions, "pandas", "Series") or is_instance(regions, "geopandas.array", "GeometryArray"):
        return np.asarray(regions, dtype=object)
    if isinstance(regions, np.ndarray) and regions.dtype == object and regions.ndim == 1:
        return regions
    if isinstance(regions, dict) and "features" in regions:
        regions = _geojson.members_of(regions)
    is_one_mask = isinstance(regions, np.ndarray) and regions.ndim in (0, 2)
    if is_one_mask or isinstance(regions, str | bytes | dict) or not isinstance(regions, Iterable):
        raise TypeError(
            "pass a sequence of regions, such as a list or a GeoSeries, or a file as a pathlib.Path; "
            "for one region, use inrect.find"
        )
    if is_instance(regions, "pandas", "DataFrame") or type(regions).__module__.startswith("dask"):
        raise TypeError("pass a column of geometries or a GeoDataFrame; for a Dask frame, use inrect.dask.find_many")
    return np.fromiter(_geojson.with_crs(regions), dtype=object)


class _Chunk:
    """Regions in the form that a native batch takes.

    Shapely's polygons without holes or z values are the usual case, so they all go as one array of points.
    """

    def __init__(
        self, items: NDArray[np.object_], session: _native.Session, options: dict[str, Any], reads_srids: bool
    ) -> None:
        self.others: dict[int, Region] = {}
        self.errors: list[tuple[int, str]] = []
        self.points, self.ends = np.empty((0, 2)), np.zeros(len(items), dtype=np.int64)
        rest = np.ones(len(items), dtype=bool)
        if shapely := sys.modules.get("shapely"):
            rest = ~shapely.is_geometry(items)
            if not rest.all():
                refuse_band_keywords(options, "polygons")
            geometries = np.where(rest, None, items) if rest.any() else items  # type: ignore[call-overload]
            is_ring = shapely.get_type_id(geometries) == SHAPELY_POLYGON
            is_ring &= shapely.get_num_interior_rings(geometries) == 0
            is_ring &= ~shapely.has_z(geometries)
            if reads_srids:
                is_ring &= shapely.get_srid(geometries) <= 0
            self.points = shapely.get_coordinates(geometries[is_ring])
            self.ends = np.cumsum(shapely.get_num_coordinates(geometries) * is_ring, dtype=np.int64)
            positions = np.flatnonzero(~is_ring & ~rest)
            encoded = shapely.to_wkb(geometries[positions], include_srid=reads_srids)
            self.others = dict(zip(positions.tolist(), encoded, strict=True))
        for position in np.flatnonzero(rest).tolist():
            region = items[position]
            # In pandas, NaN stands for a missing value.
            if region is None or (isinstance(region, float) and region != region):
                continue
            try:
                self.others[position] = as_region(region, session, options)
            except (InputError, TypeError) as error:
                self.errors.append((position, str(error)))
