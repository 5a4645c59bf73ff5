"""The small picture that a result shows in a notebook."""

from __future__ import annotations

import sys
from typing import Any, TypeVar

from inrect import _native
from inrect._regions import Region

# Outside a notebook, a result keeps no larger region alive.
LARGEST_KEPT_BYTES = 1 << 12

NOTEBOOKS = ("IPython", "marimo")

Shown = TypeVar("Shown")


class Drawn:
    """The region has a slot, so that it is in neither `vars` nor a pickle."""

    __slots__ = ("_region",)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    def _draw(
        self, rectangles: Any, area: float, units: str | None, geographic: bool = False, is_layout: bool = False
    ) -> str:
        return _native.draw(getattr(self, "_region", None), rectangles, area, units, geographic, is_layout)


def in_front_of(region: Region, result: Shown) -> Shown:
    size = len(region) if isinstance(region, str | bytes) else getattr(region, "nbytes", sys.maxsize)
    if result is not None and (size <= LARGEST_KEPT_BYTES or not sys.modules.keys().isdisjoint(NOTEBOOKS)):
        object.__setattr__(result, "_region", region)
    return result
