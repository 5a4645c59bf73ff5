"""Finds the largest inscribed rectangle in a mask, an image or a polygon: always inside, and provably the largest.

>>> import numpy as np, inrect
>>> mask = np.tri(4, 6, 2, dtype=bool)
>>> inrect.find(mask)
GridResult(x=0, y=0, width=3, height=4, area=12)
"""

from inrect import lir
from inrect._box import find_box
from inrect._crop import crop, find_crop
from inrect._errors import DistortionWarning, InputError, InputWarning, InrectError, OptionError, UndecidedWarning
from inrect._find import find, find_disjoint, find_each_label, find_each_part
from inrect._many import Results, find_many
from inrect._native import VERSION as __version__
from inrect._pack import Layout, pack
from inrect._puzzles import corners, flip
from inrect._results import BoxResult, CornersResult, FlipResult, GridResult, Pair, PolygonResult

__all__ = [
    "BoxResult",
    "CornersResult",
    "DistortionWarning",
    "FlipResult",
    "GridResult",
    "InputError",
    "InputWarning",
    "InrectError",
    "Layout",
    "OptionError",
    "Pair",
    "PolygonResult",
    "Results",
    "UndecidedWarning",
    "__version__",
    "corners",
    "crop",
    "find",
    "find_box",
    "find_crop",
    "find_disjoint",
    "find_each_label",
    "find_each_part",
    "find_many",
    "flip",
    "lir",
    "pack",
]

# A pickle names a class by its module. Using the public one lets the private modules change without breaking pickles.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
