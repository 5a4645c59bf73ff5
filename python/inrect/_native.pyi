from typing import Any

import numpy as np
from numpy.typing import NDArray

class File:
    notes: list[str]
    def __init__(self, path: str, as_obstacles: bool) -> None: ...

_Region = NDArray[np.uint8] | NDArray[np.float64] | bytes | str | File
_Things = File | tuple[list[bytes | str], str | None]
_Warnings = list[tuple[str, str]]
_Presented = tuple[list[dict[str, Any]], _Warnings]
_Tiles = list[list[int]]

VERSION: str

class Query:
    def __init__(
        self,
        request: dict[str, object],
        written: list[tuple[str, str]],
        obstacles: _Things | None,
        avoided: list[_Things],
        guides: _Things | None,
    ) -> None: ...
    def solve(self, region: _Region) -> _Presented: ...

class Batch:
    def __init__(self, query: Query, crs: str | None, threads: int | None, columns: list[str]) -> None: ...
    def solve(
        self,
        points: NDArray[np.float64],
        ends: NDArray[np.int64],
        others: dict[int, _Region],
        attributes: dict[str, NDArray[np.float64] | list[str | None]],
    ) -> tuple[dict[str, NDArray[np.float64]], list[tuple[int, str]]]: ...
    def check_crs(self, option: str, theirs: str) -> None: ...
    def finish(self) -> tuple[bool, str | None, int | None, _Warnings]: ...

def find_crop(query: Query, bytes: NDArray[np.uint8], image: dict[str, object]) -> _Presented: ...
def draw(
    region: _Region | None, rectangles: Any, area: float, units: str | None, geographic: bool, is_layout: bool
) -> str: ...
def pack(query: Query, region: _Region) -> _Presented: ...
def find_in_filled(points: list[list[int]]) -> list[int] | None: ...
def corners(points: NDArray[np.int64], anywhere: bool) -> tuple[_Tiles, _Tiles | None]: ...
def corners_of_text(text: str, anywhere: bool) -> tuple[_Tiles, _Tiles | None, list[str]]: ...
def flip(board: str | NDArray[np.uint8], lines: str, shape: str) -> tuple[list[int], list[int], list[int]]: ...
def run_command(arguments: list[str]) -> int: ...
