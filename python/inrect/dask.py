"""`find_many` over the partitions of a dask-geopandas frame. Needs the `dask` extra."""

from __future__ import annotations

from functools import partial
from typing import Any

import inrect

try:
    import dask_geopandas
except ImportError as error:
    raise ImportError("inrect.dask needs dask-geopandas: install inrect with its [dask] extra") from error

__all__ = ["find_many"]


def find_many(frame: Any, *, threads: int | None = 1, **options: Any) -> Any:
    """A lazy GeoDataFrame of the rectangles, with the frame's index, partitions and CRS.

    Its columns are those of `Results.to_geodataframe`, and the options those of `inrect.find`; they are checked at
    once. Dask runs partitions side by side, so each takes one thread unless `threads` says otherwise.
    """
    if not isinstance(frame, dask_geopandas.GeoDataFrame | dask_geopandas.GeoSeries):
        raise TypeError(f"pass a dask-geopandas frame or series, not {type(frame).__name__}; or use inrect.find_many")
    # Bound here, since Dask would align a GeoSeries of obstacles with the partitions.
    solve = partial(_solve, threads=threads, **options)
    geometry = frame.geometry
    return geometry.map_partitions(solve, meta=_solve(geometry._meta, threads=threads, **options))


def _solve(geometries: Any, **options: Any) -> Any:
    return inrect.find_many(geometries, **options).to_geodataframe()
