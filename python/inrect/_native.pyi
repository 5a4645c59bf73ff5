import numpy as np
from numpy.typing import NDArray

_Sides = tuple[int, int, int, int]
_Pair = tuple[float, float]
_Messages = list[tuple[int, str]]
_Tiles = list[list[int]]

VERSION: str

class Query:
    is_turned: bool
    def __init__(
        self,
        angle: str,
        aspect: str | None,
        sizes: tuple[_Pair | None, _Pair | None, _Pair | None],
        contains: _Pair | None,
        margin: float,
        clearance: float,
        tolerance: float,
        count: int,
        obstacles: list[bytes | str] | None,
    ) -> None: ...

def find_in_mask(query: Query, bytes: NDArray[np.uint8]) -> list[_Sides]: ...
def find_in_outline(query: Query, bytes: NDArray[np.uint8]) -> NDArray[np.float64]: ...
def find_in_filled(points: list[list[int]]) -> list[int] | None: ...
def find_crop(
    query: Query, pixels: NDArray[np.uint8], shape: tuple[int, ...], dtype: str, options: dict[str, object]
) -> _Sides | None: ...
def find_polygons(
    query: Query,
    points: NDArray[np.float64],
    ends: NDArray[np.int64],
    others: dict[int, bytes | str],
    crs: str | None,
    geographic: bool | None,
    threads: int | None,
) -> tuple[NDArray[np.float64], _Messages, _Messages, bool, str | None]: ...
def corners(points: NDArray[np.int64], anywhere: bool) -> tuple[_Tiles, _Tiles | None]: ...
def flip(board: str | NDArray[np.uint8], lines: str, shape: str) -> tuple[_Sides, list[int], list[int]]: ...
def run_command(arguments: list[str]) -> int: ...
