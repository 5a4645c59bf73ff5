"""Runs one table of cases through the command and through Python. js/tests/cases.test.js runs it through JavaScript.

Each line of cases.jsonl is an object with these keys:

    name     What the case shows.
    command  "find", "pack" or "crop". The default is "find".
    region   WKT, a GeoJSON object, a mask as rows of "0" and "1", or a grey image as rows of numbers. A sheet
             or a disc needs none.
    options  The options, by their Python names. Geometries and masks among them are written as regions are.
    expect   The area of each result, or the count of each layout, or else "undecided" or "refused".
    says     Part of the one warning or error. Without it, there must be none.
    has      Further keys of the first result.
    pixels   For "crop", the rows of each crop.
"""

import dataclasses
import json
import warnings
from pathlib import Path

import inrect as library
import numpy as np
import pytest
from PIL import Image

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]

# The command leaves a key out of its JSON where it has this value.
OMITTED = {"rank": 1, "part": None, "label": None, "repaired": False, "geographic": False, "units": None}


def file_of(region):
    """Returns the bytes of a file that holds the region."""
    if isinstance(region, str):
        return region.encode()
    if isinstance(region, dict):
        return json.dumps(region).encode()
    if isinstance(region[0], str):
        return "\n".join(region).encode()
    return f"P5 {len(region[0])} {len(region)} 255\n".encode() + np.array(region, np.uint8).tobytes()


def python_value_of(region):
    if not isinstance(region, list):
        return region
    if isinstance(region[0], str):
        return np.array([[cell == "1" for cell in row] for row in region])
    return np.array(region, np.uint8)


def flags_of(options, folder):
    """Yields the command's arguments for the options, and writes the files that they name into the folder."""
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in ("obstacles", "align_to", "mask"):
            (folder / name).write_bytes(file_of(value))
            yield from (flag, name)
        elif name == "avoid":
            for index, (obstacles, distance) in enumerate(value):
                (folder / f"{index}.wkt").write_bytes(file_of(obstacles))
                yield from (flag, f"{index}.wkt={distance}")
        elif name == "fill_holes" and value is not True:
            yield f"{flag}={value}"
        elif isinstance(value, bool):
            yield flag if value else "--planar"
        elif isinstance(value, list):
            yield from (flag, ("," if name in ("contains", "near", "valid") else "x").join(map(str, value)))
        else:
            yield from (flag, value)


def as_list(found):
    return found if isinstance(found, list) else [found]


def find_in_python(region, count=None, each_part=False, **options):
    if each_part:
        return library.find_each_part(region, **options)
    if count:
        return library.find_disjoint(region, count, **options)
    alone = library.find(region, **options)
    if options.get("ties"):
        return alone or None
    if region is None:
        return alone
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        (in_batch,) = library.find_many([region], **options)
    assert (in_batch and in_batch.area) == (alone and alone.area)
    assert in_batch == alone or isinstance(region, np.ndarray)
    return alone


def call_python(function, case):
    options = {name: python_value_of(value) if name == "mask" else value for name, value in case["options"].items()}
    return as_list(function(python_value_of(case.get("region")), **options))


def assert_same_rectangle(result, printed):
    assert (result is None) == (printed["area"] == 0)
    if result:
        attributes = json.loads(json.dumps(dataclasses.asdict(result)))
        assert attributes == {name: printed.get(name, OMITTED.get(name)) for name in attributes}


def assert_same_layout(layout, printed):
    for name in ("count", "upper_bound", "area", "part", "repaired", "geographic"):
        assert getattr(layout, name) == printed.get(name, OMITTED.get(name))
    pieces = printed["pieces"]
    for name in ("row", "column", "turned"):
        values = getattr(layout, name)
        assert ([None] * layout.count if values is None else values.tolist()) == [piece.get(name) for piece in pieces]
    assert (None if layout.cuts is None else layout.cuts.tolist()) == printed.get("cuts")
    assert layout.optimal == printed.get("optimal", layout.count == layout.upper_bound)
    if "angle" in printed:
        assert (layout.angle, layout.units) == (printed["angle"], printed.get("units"))
        assert layout.corners.tolist() == [piece["corners"] for piece in pieces]
    else:
        boxes = [(x.start, y.start, x.stop - x.start, y.stop - y.start) for y, x in layout.slices]
        assert boxes == [(piece["x"], piece["y"], piece["width"], piece["height"]) for piece in pieces]


def assert_crops_have_the_pixels(case, folder):
    assert [np.asarray(Image.open(path)).tolist() for path in sorted(folder.glob("*"))] == case["pixels"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        crops = call_python(library.crop, case)
    assert [crop.tolist() for crop in crops if crop is not None] == case["pixels"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_command_and_python_agree(case, inrect, tmp_path):
    command, expect, says = case.get("command", "find"), case["expect"], case.get("says")
    function = {"find": find_in_python, "pack": library.pack, "crop": library.find_crop}[command]
    flags = list(flags_of(case["options"], tmp_path))
    if command == "crop":
        (tmp_path / "image.pgm").write_bytes(file_of(case["region"]))
        run = inrect("crop", "image.pgm", "-o", "crops/", *flags)
    elif "region" not in case:
        run = inrect(command, *flags)
    else:
        run = inrect(command, "-", *flags, stdin=file_of(case["region"]))
    assert says in run.stderr if says else not run.stderr

    if expect == "refused":
        with pytest.raises(library.InrectError, match=says) as refusal:
            call_python(function, case)
        assert run.status == 2 and "--" not in str(refusal.value)
        return

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        results = call_python(function, case)
    messages = [str(warning.message) for warning in caught]
    assert len(messages) == bool(says) and all(says in message and "--" not in message for message in messages)
    if expect == "undecided":
        assert (run.status, results, caught[0].category) == (3, [None], library.UndecidedWarning)
        assert run.results[0]["area"] == 0 < run.results[0]["upper_bound"]
        return

    assert run.status == (0 if any(expect) else 1)
    measure, assert_same = ("count", assert_same_layout) if command == "pack" else ("area", assert_same_rectangle)
    assert [printed[measure] for printed in run.results] == pytest.approx(expect, rel=1e-5)
    assert all(run.results[0][key] == pytest.approx(value) for key, value in case.get("has", {}).items())
    for result, printed in zip(results, run.results, strict=True):
        assert_same(result, printed)
    if command == "crop":
        assert_crops_have_the_pixels(case, tmp_path / "crops")


def test_a_rectangle_too_wide_to_read_back_is_written_with_a_warning(inrect):
    band = b"SRID=4326;POLYGON((-150 0,0 0,150 0,150 1,0 1,-150 1,-150 0))"
    assert "reads back" in inrect("find", "-", "-o", "wide.gpkg", stdin=band).stderr


def test_degrees_without_a_crs_are_refused_by_the_command_and_warned_of_in_python(inrect):
    lot = "POLYGON((14 50,14.001 50,14.001 50.001,14 50.001,14 50))"
    inrect("find", "-", stdin=lot.encode()).assert_refused("--geographic")
    assert inrect("find", "-", "--planar", stdin=lot.encode()).only["area"] == pytest.approx(1e-6)
    with pytest.warns(library.InputWarning, match="geographic"):
        assert library.find(lot).area == pytest.approx(1e-6)
