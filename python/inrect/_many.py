"""Many regions, with results by column."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inrect import _native
from inrect._errors import DistortionWarning, InputError, OptionError, UndecidedWarning
from inrect._options import Options, positive_integer
from inrect._regions import Encoded, as_mask_or_ring, encode, is_instance
from inrect._results import (
    ANGLE,
    AREA,
    CAPPED,
    CENTER,
    COLUMNS,
    CORNERS,
    HEIGHT,
    REPAIRED,
    UPPER_BOUND,
    WIDTH,
    PolygonResult,
    polygon_result,
)

# So many regions are converted at once, which bounds the memory for their coordinates.
CHUNK = 1 << 16

SHAPELY_POLYGON = 3


class Results:
    """The results of `find_many` by column, in input order.

    A miss has area 0 and NaN corners. A bad region has NaN throughout, and its message in `error`. `results[i]` is
    a PolygonResult, or None for either.

    Attributes:
        area, width, height, angle, upper_bound: Floats, of shape (n,).
        center: Shape (n, 2).
        corners: Shape (n, 4, 2), counter-clockwise.
        repaired: Whether the input was invalid.
        error: None, or a string.
        geographic, units: How all of them were measured.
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
        self._table, self._errors, self._index, self._crs = table, errors, index, crs
        self.geographic, self.units = geographic, units
        self.area, self.width, self.height = table[:, AREA], table[:, WIDTH], table[:, HEIGHT]
        self.angle, self.upper_bound = table[:, ANGLE], table[:, UPPER_BOUND]
        self.center, self.corners = table[:, CENTER], table[:, CORNERS].reshape(-1, 4, 2)
        self.repaired: NDArray[np.bool_] = table[:, REPAIRED] == 1
        self.error: NDArray[np.object_] = np.full(len(table), None)
        self.error[list(errors)] = np.array(list(errors.values()), dtype=object)

    def __reduce__(self) -> tuple[Any, ...]:
        return Results, (self._table, self._errors, self.geographic, self.units, self._index, self._crs)

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, position: int) -> PolygonResult | None:
        row = self._table[int(position)].tolist()
        return polygon_result(row, self.geographic, self.units, 1) if row[AREA] > 0 else None

    def __iter__(self) -> Iterator[PolygonResult | None]:
        return (self[position] for position in range(len(self)))

    def __repr__(self) -> str:
        return f"<inrect.Results: {len(self)} regions, {(self.area > 0).sum()} found, {len(self._errors)} bad>"

    def to_shapely(self) -> NDArray[np.object_]:
        """An array of Shapely polygons, with None where there is no rectangle."""
        import shapely

        polygons, found = np.full(len(self), None), self.area > 0
        polygons[found] = shapely.polygons(self.corners[found])
        return polygons

    def to_geodataframe(self) -> Any:
        """A GeoDataFrame with the input's index and CRS. Read the area as `frame["area"]`: `.area` is GeoPandas's."""
        import geopandas
        import pandas

        columns = {
            name: getattr(self, name) for name in ("area", "width", "height", "angle", "upper_bound", "repaired")
        }
        columns["error"] = pandas.array(self.error, dtype="string")
        geometry = geopandas.array.from_shapely(self.to_shapely(), crs=self._crs)
        return geopandas.GeoDataFrame({**columns, "geometry": geometry}, index=self._index)


def find_many(regions: Iterable[Any], *, threads: int | None = None, **options: Any) -> Results:
    """`find` for each region, on all cores or on `threads`. One bad region does not stop the rest.

    `regions` is a GeoSeries, a GeoDataFrame, or any sequence of what `find` takes; None is an empty region. A
    GeoSeries in longitude and latitude or Web Mercator is measured in metres, unless `geographic=False`. For a mask,
    the corners are those of its pixels as unit squares.
    """
    checked = Options(**options)
    threads = None if threads is None else positive_integer("threads", threads)
    if is_instance(regions, "geopandas", "GeoDataFrame"):
        regions = regions.geometry  # type: ignore[attr-defined]
    index = regions.index if is_instance(regions, "pandas", "Series") else None  # type: ignore[attr-defined]
    crs = getattr(regions, "crs", None)
    if crs is not None and checked.obstacles_crs is not None and not crs.equals(checked.obstacles_crs, True):
        raise OptionError("obstacles: their CRS is not that of the regions; pass obstacles.to_crs(regions.crs)")
    items, wkt = _as_objects(regions), None if crs is None else crs.to_wkt()
    table, distorted = np.empty((len(items), COLUMNS)), []
    errors: dict[int, str] = {}
    for start in range(0, max(len(items), 1), CHUNK):
        batch = _Batch(items[start : start + CHUNK], checked)
        rows, faults, notes, on_ground, units = _native.find_polygons(
            checked.query, batch.points, batch.ends, batch.others, wkt, checked.geographic, threads
        )
        for position, row in batch.rows.items():
            rows[position] = row
        table[start : start + CHUNK] = rows
        errors.update((start + position, error) for position, error in faults + batch.errors)
        distorted += [(start + position, note) for position, note in notes]
    if distorted:
        first, note = distorted[0]
        message = f"{len(distorted)} of the regions, first that at {first}: {note.removeprefix('warning: ')}"
        warnings.warn(message, DistortionWarning, stacklevel=2)
    if capped := int((table[:, CAPPED] == 1).sum()):
        message = f"{capped} searches reached their cap on work: compare area with upper_bound"
        warnings.warn(message, UndecidedWarning, stacklevel=2)
    return Results(table, errors, on_ground, units, index, crs)


def _as_objects(regions: Any) -> NDArray[np.object_]:
    if is_instance(regions, "pandas", "Series") or is_instance(regions, "geopandas.array", "GeometryArray"):
        return np.asarray(regions, dtype=object)
    if isinstance(regions, np.ndarray) and regions.dtype == object and regions.ndim == 1:
        return regions
    if isinstance(regions, dict) and "features" in regions:
        regions = regions["features"]
    is_one_mask = isinstance(regions, np.ndarray) and regions.ndim in (0, 2)
    if is_one_mask or isinstance(regions, str | bytes | dict) or not isinstance(regions, Iterable):
        raise TypeError("pass a sequence of regions, such as a list or a GeoSeries; for one region, use inrect.find")
    if is_instance(regions, "pandas", "DataFrame") or type(regions).__module__.startswith("dask"):
        raise TypeError("pass a column of geometries or a GeoDataFrame; for a Dask frame, use inrect.dask.find_many")
    return np.fromiter(regions, dtype=object)


class _Batch:
    """Regions as `find_polygons` takes them. Shapely's polygons without holes, the usual case, go as one array."""

    def __init__(self, items: NDArray[np.object_], options: Options) -> None:
        self.others: dict[int, Encoded] = {}
        self.rows: dict[int, NDArray[np.float64]] = {}
        self.errors: list[tuple[int, str]] = []
        self.points, self.ends = np.empty((0, 2)), np.zeros(len(items), dtype=np.int64)
        rest = np.ones(len(items), dtype=bool)
        if shapely := sys.modules.get("shapely"):
            rest = ~shapely.is_geometry(items)
            geometries = np.where(rest, None, items) if rest.any() else items  # type: ignore[call-overload]
            is_ring = shapely.get_type_id(geometries) == SHAPELY_POLYGON
            is_ring &= shapely.get_num_interior_rings(geometries) == 0
            self.points = shapely.get_coordinates(geometries[is_ring])
            self.ends = np.cumsum(shapely.get_num_coordinates(geometries) * is_ring, dtype=np.int64)
            positions = np.flatnonzero(~is_ring & ~rest)
            self.others = dict(zip(positions.tolist(), shapely.to_wkb(geometries[positions]), strict=True))
        for position in np.flatnonzero(rest).tolist():
            try:
                self._add(position, items[position], options)
            except (InputError, TypeError) as error:
                self.rows[position] = np.full(COLUMNS, np.nan)
                self.errors.append((position, str(error)))

    def _add(self, position: int, region: Any, options: Options) -> None:
        # pandas has NaN for what is missing.
        if region is None or (isinstance(region, float) and region != region):
            return
        encoded = encode(region)
        if encoded is None:
            array: NDArray[Any] = as_mask_or_ring(region)
            if array.dtype == np.uint8:
                options.check_for_mask()
                self.rows[position] = _mask_row(array, options)
                return
            # Little-endian WKB: a polygon of one ring.
            encoded = b"\x01" + np.array([3, 1, len(array)], "<u4").tobytes() + array.astype("<f8").tobytes()
        self.others[position] = encoded


def _mask_row(mask: NDArray[np.uint8], options: Options) -> NDArray[np.float64]:
    row = np.full(COLUMNS, np.nan)
    if options.query.is_turned:
        row[:] = _native.find_in_outline(options.query, mask)[0]
        return row
    row[[AREA, UPPER_BOUND]] = 0
    for x, y, width, height in _native.find_in_mask(options.query, mask):
        row[[AREA, WIDTH, HEIGHT, ANGLE, UPPER_BOUND]] = width * height, width, height, 0, width * height
        row[CENTER] = x + width / 2, y + height / 2
        row[CORNERS] = x, y, x + width, y, x + width, y + height, x, y + height
    return row
