"""Pickles every kind of result with the installed inrect, so that later releases can prove that they open them.

usage: python tests/released/write_pickles.py tests/released/RELEASE

Run it with the oldest supported Python. A batch holds a pandas index and NumPy arrays, and newer versions of those
libraries read what older ones wrote, but not always the reverse.
"""

import pickle
import sys
from pathlib import Path

import geopandas
import inrect
import numpy as np
import shapely

MASK = np.array([[cell == "1" for cell in row] for row in ["1110011", "1110011", "1111000", "0111000"]])
ELL = shapely.Polygon([(0, 0), (90, 0), (90, 10), (20, 10), (20, 20), (0, 20)])
TILTED = shapely.Polygon([(0, 0), (8, 6), (5, 10), (-3, 4)])
BOW_TIE = shapely.Polygon([(0, 0), (4, 4), (4, 0), (0, 4)])
PLOT = shapely.box(14, 50, 14.001, 50.001)
TWO_PARTS = shapely.MultiPolygon([shapely.box(0, 0, 1, 1), shapely.box(10, 0, 14, 2)])


def rectangles_and_puzzles():
    parcels = geopandas.GeoSeries([PLOT, None, shapely.Point(1, 2)], index=["plot", "missing", "point"], crs=4326)
    return {
        "grid": inrect.find(MASK),
        "second grid": inrect.find_disjoint(MASK, 2)[1],
        "rotated polygon": inrect.find(TILTED, angle="any"),
        "second polygon": inrect.find_disjoint(ELL, 2)[1],
        "repaired polygon": inrect.find(BOW_TIE),
        "geographic polygon": inrect.find(PLOT, geographic=True),
        "rotated mask": inrect.find(MASK, angle=90),
        "corners": inrect.corners([(0, 0), (9, 0), (9, 1), (2, 1), (2, 5), (0, 5)]),
        "corners anywhere": inrect.corners([(1, 2), (4, 8), (3, 3)], anywhere=True),
        "flip": inrect.flip(["WBB", "BWW", "BWB"], lines="both", shape="rectangle"),
        "batch": inrect.find_many([TILTED, BOW_TIE], angle="0,36.86989764584402"),
        "geographic batch": inrect.find_many(parcels),
        "mask batch": inrect.find_many([MASK, np.zeros((3, 3), bool), MASK[:2, 3:]]),
    }


def parts_labels_and_layouts():
    labels = MASK * np.array([3, 3, 3, 3, 0, 7, 7])
    return {
        "grid part": inrect.find_each_part(MASK)[1],
        "grid label": inrect.find_each_label(labels)[7],
        "polygon part": inrect.find_each_part(TWO_PARTS)[1],
        "rotated label": inrect.find_each_label(labels, angle=90)[7],
        "crop": inrect.find_crop(np.pad(np.full((4, 6), 200, np.uint8), [(2, 1), (1, 3)]), background="black"),
        "batch with an SRID": inrect.find_many([shapely.set_srid(ELL, 25832)]),
        "layout": inrect.pack(shapely.box(0, 0, 9, 5), (4, 2), gap=1),
        "rotated layout": inrect.pack(TILTED, (5, 5), angle="longest-edge"),
        "repaired layout": inrect.pack(BOW_TIE, (1, 2)),
        "geographic layout": inrect.pack(shapely.set_srid(PLOT, 4326), (70, 100)),
        "mask layout": inrect.pack(MASK, (3, 1), pattern="grid"),
        "layouts by part": inrect.pack(TWO_PARTS, (2, 2), each_part=True),
    }


def boxes_and_outside_pixels():
    return {
        "box": inrect.find_box(np.stack([MASK, MASK])),
        "box of a label": inrect.find_box(np.dstack([MASK, MASK]) * 7, axes="yxz", each_label=True)[7],
        "outside pixels": inrect.find(MASK, max_outside=1),
        "batch with outside pixels": inrect.find_many([MASK], max_outside=1),
    }


if __name__ == "__main__":
    results = rectangles_and_puzzles()
    # The first release had none of these.
    if hasattr(inrect, "pack"):
        results |= parts_labels_and_layouts()
    if hasattr(inrect, "find_box"):
        results |= boxes_and_outside_pixels()
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    # The mode "x" refuses to replace what a release wrote.
    with (folder / "results.pickle").open("xb") as file:
        pickle.dump(results, file)
