"""Pins the return types that depend on the arguments. mypy checks this file, and nothing runs it."""

from typing import Any

import inrect
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image
from typing_extensions import assert_type

Result = inrect.GridResult | inrect.PolygonResult


def check(array: NDArray[np.uint8], picture: Image, flag: bool) -> None:
    assert_type(inrect.pack(array, (2, 1), angle=30), inrect.Layout)
    assert_type(inrect.pack(array, (2, 1), each_part=True), list[inrect.Layout])
    assert_type(inrect.pack(array, (2, 1), each_part=flag), inrect.Layout | list[inrect.Layout])

    assert_type(inrect.find(array, aspect=1), Result | None)
    assert_type(inrect.find(array, ties=True), list[inrect.GridResult])
    assert_type(inrect.find_box(array, cube=True), inrect.BoxResult | None)
    assert_type(inrect.find_box(array, each_label=True), dict[int, inrect.BoxResult | None])

    assert_type(inrect.crop(array, aspect=1), NDArray[Any] | None)
    assert_type(inrect.crop(array, count=2), list[NDArray[Any]])
    assert_type(inrect.crop(array, each_part=True), list[NDArray[Any]])
    assert_type(inrect.crop(array, each_part=flag), list[NDArray[Any]] | NDArray[Any] | None)
    assert_type(inrect.crop(picture, aspect=1), Image | None)
    assert_type(inrect.crop(picture, count=2), list[Image])
    assert_type(inrect.crop(picture, each_part=True), list[Image])

    assert_type(inrect.find_crop(picture), Result | None)
    assert_type(inrect.find_crop(array, count=2), list[Result])
