"""Handles options with a value for each region. Each becomes a column, which the option then names as `{name}`."""

from __future__ import annotations

from typing import Any

from inrect._layers import are_distances_of_obstacles, avoid_pairs
from inrect._options import POINTS, SIZES, TYPES, is_template
from inrect._tables import is_column

# For an option of these types, an array is not one value for each region.
FIXED_TYPES = ("switch", "switch_or_limit", "ranges", "colour", "distances", "column", "crs", "layer", "raster")


def as_templates(options: dict[str, Any], regions: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the options with a name in place of each array of the regions, and the arrays by those names."""
    columns: dict[str, Any] = {}

    def reference(name: str, value: Any) -> Any:
        if not is_column(value):
            return value
        columns[name] = value
        return f"{{{name}}}"

    def plain(name: str, value: Any) -> Any:
        if name in SIZES or name in POINTS:
            if halves := _halves(value):
                return [reference(f"{name}[{axis}]", half) for axis, half in enumerate(halves)]
            if is_column(value) and value.dtype.kind in "iuf":
                return value
        return value if name not in TYPES or TYPES[name] in FIXED_TYPES else reference(name, value)

    templates = {name: plain(name, value) for name, value in options.items()}
    if avoided := avoid_pairs(options.get("avoid")):
        templates["avoid"] = [
            (layer, gap if are_distances_of_obstacles(gap, layer, regions) else reference(f"avoid[{at}]", gap))
            for at, (layer, gap) in enumerate(avoided)
        ]
    return templates, columns


def named_in(options: dict[str, Any], frame: Any) -> list[Any]:
    """Returns the frame's columns that some option names."""
    values = [*options.values(), *(gap for _, gap in avoid_pairs(options.get("avoid")))]
    if isinstance(options.get("match"), str):
        values.append(f"{{{options['match']}}}")
    values += [half for name in (*SIZES, *POINTS) if isinstance(options.get(name), list) for half in options[name]]
    return [name for name in frame.columns if any(is_template(value) and f"{{{name}}}" in value for value in values)]


def _halves(value: Any) -> tuple[Any, Any] | None:
    """Returns the two halves of a pair if either differs between regions, and otherwise None."""
    if getattr(value, "ndim", 0) == 2 and value.shape[1] == 2:
        table = getattr(value, "iloc", value)
        return table[:, 0], table[:, 1]
    if isinstance(value, list | tuple) and len(value) == 2 and any(is_column(v) or is_template(v) for v in value):
        return value[0], value[1]
    return None
