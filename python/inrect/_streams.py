"""Opens regions that the native code reads by itself, a part at a time: a layer in a file, or Arrow data."""

from __future__ import annotations

import os
from typing import Any, Protocol

from inrect import _native
from inrect._arrays import is_instance, is_xarray
from inrect._errors import OptionError, warn
from inrect._regions import looks_like_path
from inrect._varying import named_in

Stream = _native.LayerFile | _native.ArrowTable


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def open_stream(regions: Any, session: _native.Session, options: dict[str, Any], layer: str | None) -> Stream | None:
    """Opens a path, or an Arrow column or table. Returns None for any other regions."""
    if layer is not None and not isinstance(layer, str):
        raise TypeError(f"layer: pass a name, not {type(layer).__name__}")
    if isinstance(regions, os.PathLike) or (isinstance(regions, str) and looks_like_path(regions)):
        name = os.fsdecode(regions)
        file = _native.LayerFile(session, name, layer)
        for note in file.notes:
            warn(f"{name}: {note}")
        return file
    if _is_arrow(regions):
        table = _native.ArrowTable(regions, layer)
        table.select(named_in(options, table))
        return table
    if layer is not None:
        raise OptionError("layer: applies only to a file or an Arrow table")
    return None


def _is_arrow(value: Any) -> bool:
    # These offer the interface too, but it cannot carry their Python objects, nor the index and the CRS of pandas.
    if is_instance(value, "pandas", "Series", "DataFrame") or is_xarray(value):
        return False
    if is_instance(value, "polars", "Series") and is_instance(value.dtype, "polars", "Object"):
        return False
    return hasattr(value, "__arrow_c_array__") or hasattr(value, "__arrow_c_stream__")
