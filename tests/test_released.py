"""Opens the pickles that each release wrote with released/write_pickles.py, and compares every field exactly.

Users have such pickles. If a test here fails, mend the package, and never the files or the values below.
"""

import pickle
from math import nan
from pathlib import Path

import inrect
import numpy as np
import pytest

RELEASED = Path(__file__).with_name("released")


def box(left, bottom, right, top):
    return (left, bottom), (right, bottom), (right, top), (left, top)


def cells(x, y, width, height, area):
    return {"x": x, "y": y, "width": width, "height": height, "area": area}


def grid(*numbers, rank=1, part=None, label=None):
    others = {"rank": rank, "part": part, "label": label, "outside": None, "upper_bound": None}
    return {"class": "GridResult", **cells(*numbers), **others}


def pair(*numbers, tiles):
    return {"class": "Pair", **cells(*numbers), "tiles": tiles}


def polygon(area, width, height, angle, center, corners, upper_bound, **others):
    sizes = {"area": area, "width": width, "height": height, "upper_bound": upper_bound}
    defaults = {"repaired": False, "geographic": False, "units": None, "rank": 1, "part": None, "label": None}
    return {"class": "PolygonResult", **sizes, "angle": angle, "center": center, "corners": corners} | defaults | others


def batch(*rows, **others):
    names = ("area", "width", "height", "angle", "center", "corners", "upper_bound", "repaired")
    columns = {name: [row[name] for row in rows] for name in names}
    count = len(rows)
    defaults = {"error": [None] * count, "geographic": False, "units": None, "index": list(range(count)), "crs": None}
    defaults |= {"outside": [nan] * count}
    return {"class": "Results", **columns} | defaults | others


def layout(count, upper_bound, area, corners, row, column, **others):
    totals = {"count": count, "upper_bound": upper_bound, "area": area}
    defaults = {"angle": 0, "repaired": False, "geographic": False, "units": None, "part": None, "crs": None}
    defaults |= {"turned": None, "cuts": None, "optimal": True}
    return {"class": "Layout", **totals, "corners": corners, "row": row, "column": column} | defaults | others


ANGLE = 36.86989764584402
TILTED = polygon(50, 10, 5, ANGLE, (2.5, 5), ((0, 0), (8, 6), (5, 10), (-3, 4)), 50.00000000000066)
MISS = polygon(0, nan, nan, nan, (nan, nan), box(nan, nan, nan, nan), 0)
BAD = polygon(nan, nan, nan, nan, (nan, nan), box(nan, nan, nan, nan), nan)
IN_METRES = {"geographic": True, "units": "m"}
IN_PLOT = (0, (14.000499999999999, 50.0005), box(14, 50, 14.001, 50.001))


def rectangles_and_puzzles(bow_tie, plot):
    """Returns what every release wrote. The two arguments differ between releases, in their last digits."""
    return {
        "grid": grid(0, 0, 3, 3, 9),
        "second grid": grid(5, 0, 2, 2, 4, rank=2),
        "rotated polygon": TILTED,
        "second polygon": polygon(200, 20, 10, 0, (10, 15), box(0, 10, 20, 20), 200.00000000020495, rank=2),
        "repaired polygon": bow_tie,
        "geographic polygon": plot,
        "rotated mask": polygon(
            9, 3, 3, 90, (1.5, 1.5), ((3, 0), (3, 3), (0, 3), (0, 0)), 9.000000000009061, units="px"
        ),
        "corners": {
            "class": "CornersResult",
            "anywhere": pair(0, 0, 10, 6, 60, tiles=((0, 5), (9, 0))),
            "inside": pair(0, 0, 10, 2, 20, tiles=((0, 0), (9, 1))),
        },
        "corners anywhere": {
            "class": "CornersResult",
            "anywhere": pair(1, 2, 4, 7, 28, tiles=((1, 2), (4, 8))),
            "inside": None,
        },
        "flip": {"class": "FlipResult", **cells(0, 0, 3, 2, 6), "rows": [0], "columns": [0]},
        "batch": batch(TILTED, bow_tie),
        "geographic batch": batch(
            plot,
            MISS,
            BAD,
            error=[None, None, "the geometry is a point, which has no area: a polygon is needed"],
            index=["plot", "missing", "point"],
            crs="EPSG:4326",
            **IN_METRES,
        ),
        "mask batch": batch(
            polygon(9, 3, 3, 0, (1.5, 1.5), box(0, 0, 3, 3), 9), MISS, polygon(4, 2, 2, 0, (3, 1), box(2, 0, 4, 2), 4)
        ),
    }


ROTATED_PIECES = [
    [
        (1.6875035527136796e-10, 1.1812524868995752e-09),
        (3.9999999988187476, 3.0000000001687503),
        (0.9999999998312497, 6.999999998818748),
        (-2.9999999988187476, 3.9999999998312497),
    ],
    [
        (4.00000000016875, 3.0000000011812524),
        (7.999999998818748, 6.00000000016875),
        (4.99999999983125, 9.999999998818748),
        (1.0000000011812524, 6.99999999983125),
    ],
]
REPAIRED_PIECES = [
    box(2.3875266453525913e-10, 1.0000000001687526, 0.9999999999012473, 2.9999999998312474),
    box(3.0000000002487526, 1.0000000001687526, 3.9999999999012474, 2.9999999998312474),
]
GEOGRAPHIC_PIECES = [box(14.00001182097643, 50.00005047724151, 14.000988179023581, 50.00094952275848)]
SPACED_PIECES = [box(0, 0, 4, 2), box(5, 0, 9, 2), box(0, 3, 4, 5), box(5, 3, 9, 5)]
PIXEL_PIECES = [box(0, 0, 3, 1), box(0, 1, 3, 2), box(0, 2, 3, 3)]

PARTS_LABELS_AND_LAYOUTS = {
    "grid part": grid(5, 0, 2, 2, 4, part=1),
    "grid label": grid(5, 0, 2, 2, 4, label=7),
    "polygon part": polygon(8, 4, 2, 0, (12, 1), box(10, 0, 14, 2), 8.000000000000048, part=1),
    "rotated label": polygon(
        4, 2, 2, 90, (6, 1), ((7, 0), (7, 2), (5, 2), (5, 0)), 4.000000000000011, units="px", label=7
    ),
    "crop": grid(1, 2, 6, 4, 24),
    "batch with an SRID": batch(
        polygon(900, 90, 10, 0, (45, 5), box(0, 0, 90, 10), 900.0000000009164), units="m", crs="EPSG:25832"
    ),
    "layout": layout(4, 4, 32, SPACED_PIECES, [0, 0, 1, 1], [0, 1, 0, 1]),
    "rotated layout": layout(2, 2, 50, ROTATED_PIECES, [0, 0], [0, 1], angle=ANGLE),
    "repaired layout": layout(2, 2, 4, REPAIRED_PIECES, [0, 0], [0, 1], repaired=True),
    "geographic layout": layout(1, 1, 7000, GEOGRAPHIC_PIECES, [0], [0], crs="EPSG:4326", **IN_METRES),
    "mask layout": layout(3, 3, 9, PIXEL_PIECES, [0, 1, 2], [0, 0, 0], units="px"),
    "layouts by part": [
        layout(0, 0, 0, [], [], [], part=0),
        layout(2, 2, 8, [box(10, 0, 12, 2), box(12, 0, 14, 2)], [0, 0], [0, 1], part=1),
    ],
}

EXPECTED = {
    "3869019": rectangles_and_puzzles(
        bow_tie=polygon(
            *(1.9999999999999734, 0.9999999999999911, 1.9999999999999911, 0, (0.5, 2)),
            corners=box(4.440892098500626e-15, 1.0000000000000044, 0.9999999999999956, 2.9999999999999956),
            upper_bound=2.000000000002024,
            repaired=True,
        ),
        plot=polygon(7974.569551066421, 71.6950100470411, 111.22907362498566, *IN_PLOT, 7974.569551066467, **IN_METRES),
    ),
    "872d1e5": rectangles_and_puzzles(
        bow_tie=polygon(
            *(1.999999999999984, 0.9999999999999947, 1.9999999999999947, 0, (0.5, 2)),
            corners=box(2.6645352591003757e-15, 1.0000000000000027, 0.9999999999999973, 2.9999999999999973),
            upper_bound=2.000000000002027,
            repaired=True,
        ),
        plot=polygon(7974.569551066419, 71.6950100470411, 111.22907362498565, *IN_PLOT, 7974.569551066466, **IN_METRES),
    )
    | PARTS_LABELS_AND_LAYOUTS,
}


def load(release):
    return pickle.loads((RELEASED / release / "results.pickle").read_bytes())


def fields_of(value):
    """Returns a result's public attributes as dicts and lists. A field that the class has gained is among them."""
    if isinstance(value, list):
        return [fields_of(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.tolist()
    if type(value).__module__ != "inrect":
        return value
    names = getattr(value, "__dataclass_fields__", None) or vars(value)
    fields = {name: fields_of(getattr(value, name)) for name in names if not name.startswith("_")}
    if isinstance(value, inrect.Results):
        frame = value.to_geodataframe()
        fields |= {"index": list(frame.index), "crs": frame.crs and frame.crs.to_string()}
    return {"class": type(value).__name__} | fields


def test_every_release_has_its_expected_values():
    assert sorted(path.parent.name for path in RELEASED.glob("*/results.pickle")) == sorted(EXPECTED)


@pytest.mark.parametrize("release", EXPECTED)
def test_every_field_is_as_the_release_wrote_it(release):
    np.testing.assert_equal({name: fields_of(result) for name, result in load(release).items()}, EXPECTED[release])


@pytest.mark.parametrize("release", EXPECTED)
def test_opened_results_have_their_methods(release):
    results = load(release)
    assert results["second grid"].slices == (slice(0, 2), slice(5, 7))
    assert results["mask batch"].slices == [(slice(0, 3), slice(0, 3)), None, (slice(0, 2), slice(2, 4))]
    assert list(results["geographic batch"]) == [results["geographic polygon"], None, None]
    assert results["rotated polygon"].__geo_interface__["coordinates"] == (((0, 0), (8, 6), (5, 10), (-3, 4), (0, 0)),)
    assert "<svg" in results["grid"]._repr_svg_() and "<svg" in results["rotated polygon"]._repr_svg_()


def test_opened_layouts_have_their_methods():
    results = load("872d1e5")
    assert results["mask layout"].slices[2] == (slice(2, 3), slice(0, 3))
    assert results["geographic layout"].to_geodataframe().crs == 4326
    assert "4 pieces" in results["layout"]._repr_svg_()
