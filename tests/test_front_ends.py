"""One table of cases runs through the command and through Python, which must agree.

A line of cases.jsonl has a `region` (WKT, or the rows of a mask) and `options` by their Python names.
It `expect`s a list of areas, "undecided" or "refused". `says` is part of the one warning or error, if there is one.
The first result `has` these further keys.
"""

import dataclasses
import json
import warnings
from pathlib import Path

import inrect as library
import numpy as np
import pytest

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]


def flags(options, folder):
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in ("obstacles", "align_to"):
            (folder / f"{name}.wkt").write_text(value)
            yield from (flag, f"{name}.wkt")
        elif name == "avoid":
            for index, (things, distance) in enumerate(value):
                (folder / f"{index}.wkt").write_text(things)
                yield from (flag, f"{index}.wkt={distance}")
        elif isinstance(value, bool):
            yield flag if value else "--planar"
        elif isinstance(value, list):
            yield from (flag, ("," if name in ("contains", "near") else "x").join(map(str, value)))
        else:
            yield from (flag, value)


def in_python(region, count=None, each_part=False, **options):
    if isinstance(region, list):
        region = np.array([[cell == "1" for cell in row] for row in region])
    if each_part:
        return library.find_each_part(region, **options)
    if count:
        return library.find_disjoint(region, count, **options)
    alone = library.find(region, **options)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        (in_batch,) = library.find_many([region], **options)
    assert (in_batch and in_batch.area) == (alone and alone.area)
    assert in_batch == alone or isinstance(region, np.ndarray)
    return [alone]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_command_and_python_agree(case, inrect, tmp_path):
    region, expect, says = case["region"], case["expect"], case.get("says")
    text = region if isinstance(region, str) else "\n".join(region)
    run = inrect("find", "-", *flags(case["options"], tmp_path), stdin=text.encode())
    assert says in run.stderr if says else not run.stderr
    if expect == "refused":
        with pytest.raises(library.InrectError, match=says) as refusal:
            in_python(region, **case["options"])
        assert run.status == 2 and "--" not in str(refusal.value)
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        results = in_python(region, **case["options"])
    messages = [str(warning.message) for warning in caught]
    assert len(messages) == bool(says) and all(says in message and "--" not in message for message in messages)
    if expect == "undecided":
        assert (run.status, results, caught[0].category) == (3, [None], library.UndecidedWarning)
        assert run.results[0]["area"] == 0 < run.results[0]["upper_bound"]
        return
    assert all(run.results[0][key] == pytest.approx(value) for key, value in case.get("has", {}).items())
    assert run.status == (0 if any(expect) else 1)
    assert [printed["area"] for printed in run.results] == pytest.approx(expect, rel=1e-5)
    for printed, result in zip(run.results, results, strict=True):
        assert (result is None) == (printed["area"] == 0)
        if result:
            attributes = json.loads(json.dumps(dataclasses.asdict(result)))
            defaults = {"rank": 1, "part": None, "label": None, "repaired": False, "geographic": False, "units": None}
            assert attributes == {name: printed.get(name, defaults.get(name)) for name in attributes}


def test_a_rectangle_too_wide_to_read_back_is_written_with_a_warning(inrect):
    band = b"SRID=4326;POLYGON((-150 0,0 0,150 0,150 1,0 1,-150 1,-150 0))"
    assert "reads back" in inrect("find", "-", "-o", "wide.gpkg", stdin=band).stderr


def test_degrees_without_a_crs_are_refused_by_the_command_and_warned_of_in_python(inrect):
    lot = "POLYGON((14 50,14.001 50,14.001 50.001,14 50.001,14 50))"
    inrect("find", "-", stdin=lot.encode()).assert_refused("--geographic")
    assert inrect("find", "-", "--planar", stdin=lot.encode()).only["area"] == pytest.approx(1e-6)
    with pytest.warns(library.InputWarning, match="geographic"):
        assert library.find(lot).area == pytest.approx(1e-6)
