"""Tests the Python package: the inputs that it takes, its results, and its errors."""

import dataclasses
import doctest
import inspect
import os
import pickle
import signal
import subprocess
import sys
import threading
import tracemalloc
import warnings
from pathlib import Path

import ezdxf
import geopandas
import inrect
import numpy as np
import pytest
import shapely
from PIL import Image

L = shapely.Polygon([(0, 0), (90, 0), (90, 10), (20, 10), (20, 20), (0, 20)])
PLOT = shapely.box(7, 44.9995, 7.001, 45.0005)
MASK = np.random.default_rng(1).random((150, 203)) < 0.97


def test_the_examples_in_the_docs_run():
    root = Path(__file__).parent.parent
    for outcome in (
        doctest.testmod(inrect),
        *(doctest.testfile(str(root / page), False) for page in ("README.md", "docs/python.md", "docs/boxes.md")),
    ):
        assert outcome.attempted and not outcome.failed


def test_the_signatures_declare_exactly_the_options_of_the_engine():
    functions = (inrect.find, inrect.find_disjoint, inrect.pack, inrect.crop)
    declared = {name for function in functions for name in inspect.signature(function).parameters}
    not_of_the_engine = {"region", "image", "options", "axes", "channel_axis", "alpha"}
    # `find_each_label` stands for the option each_label.
    assert declared - not_of_the_engine | {"each_label"} == {name for name, _ in inrect._native.option_types()}


def test_the_results_declare_exactly_the_fields_of_the_engine(monkeypatch):
    records = []
    monkeypatch.setattr("inrect._find.result_of", records.append)
    bow_tie = "POLYGON((14 50,14.001 50.001,14.001 50,14 50.001,14 50))"
    for angle in (0, 30):
        inrect.find_each_label(np.ones((3, 3), int), angle=angle)
        inrect.find_each_part(np.ones((3, 3)), angle=angle)
        inrect.find_disjoint(np.ones((3, 3)), 2, angle=angle)
    inrect.find(bow_tie, geographic=True)
    inrect.find(np.ones((3, 3)), max_outside=1)
    for kind, mark in (inrect.GridResult, "x"), (inrect.PolygonResult, "corners"):
        keys = {key for record in records if mark in record for key in record}
        assert keys == {field.name for field in dataclasses.fields(kind)}


def test_every_dtype_and_layout_gives_the_same_rectangle():
    expected = inrect.find(MASK)
    assert MASK[expected.slices].all() and MASK[expected.slices].size == expected.area
    read_only = MASK.copy()
    read_only.flags.writeable = False
    variants = [
        *(MASK.astype(dtype) for dtype in ("u1", "i1", ">u2", "i8", "f2", "c8", "m8[s]", object)),
        MASK * np.uint16(256),
        np.asfortranarray(MASK),
        np.asfortranarray(np.pad(MASK, 3))[3:-3, 3:-3],
        np.pad(MASK, 3)[3:-3, 3:-3],
        np.repeat(MASK, 2, axis=1)[:, ::2],
        MASK[::-1, ::-1].copy()[::-1, ::-1],
        np.where(MASK, -0.5, np.nan),
        np.ma.array(np.ones(MASK.shape), mask=~MASK),
        read_only,
        MASK.tolist(),
        Image.fromarray(MASK),
    ]
    assert [inrect.find(variant) for variant in variants] == [expected] * len(variants)


@pytest.mark.parametrize("shape", [(0, 0), (0, 5), (5, 0), (1, 1), (1, 70), (70, 1), (64, 128), (65, 129)])
def test_small_and_empty_masks_in_either_order(shape):
    for mask in (np.ones(shape, bool), np.ones(shape, bool, order="F"), np.broadcast_to(True, shape)):
        assert getattr(inrect.find(mask), "area", 0) == mask.size


@pytest.mark.parametrize("order", "CF")
def test_contiguous_bytes_are_not_copied(order):
    mask = np.ones((2000, 2000), np.uint8, order=order)
    tracemalloc.start()
    inrect.find(mask), inrect.find(mask.view(bool))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < mask.size / 10


def test_geojson_is_read_by_the_rule_of_the_command():
    geometry = shapely.box(14, 50, 14.2, 50.2).__geo_interface__
    feature = {"type": "Feature", "geometry": geometry}
    assert not inrect.find(geometry).geographic and inrect.find(feature).geographic
    collection = {"type": "FeatureCollection", "features": [feature]}
    assert inrect.find_many(collection).area[0] == inrect.find(feature).area > 3e8
    crs = {"type": "name", "properties": {"name": "EPSG:2263"}}
    assert inrect.find({**geometry, "crs": crs}).units == "us-ft"
    assert inrect.find_many({**collection, "crs": crs}).area[0] == pytest.approx(0.04)


def test_a_frame_takes_an_esri_code():
    frame = inrect.find_many([f"SRID=102003;{L.wkt}"]).to_geodataframe()
    assert frame.crs.to_authority() == ("ESRI", "102003")


def test_every_form_of_a_polygon():
    class Shape:
        __geo_interface__ = {"type": "Polygon", "coordinates": [np.array(L.exterior.coords)]}

    feature = {"type": "Feature", "properties": {"when": object()}, "geometry": L.__geo_interface__}
    contour = np.array(L.exterior.coords, np.int32)[:-1, None]
    forms = [L, L.wkb, L.wkt, Shape(), feature, contour, shapely.force_3d(L), shapely.GeometryCollection([L])]
    assert [inrect.find(form, geographic=False).area for form in forms] == [900] * len(forms)
    assert inrect.find_many(forms, geographic=False).area.tolist() == [900] * len(forms)


def test_options():
    assert inrect.find(L, aspect=1).area == 400
    assert inrect.find(L, contains=shapely.Point(5, 15), margin=1).area == pytest.approx(324)
    assert inrect.find(L, obstacles=[shapely.Point(60, 5)], clearance=1).area == pytest.approx(58 * 8)
    assert inrect.find(L, size=(21, 21), angle="any") is None
    assert inrect.find(np.ones((1000, 1900), bool), aspect=16 / 9).width == 1778
    assert inrect.find(np.ones((3, 9), bool), angle=90).width == 3
    assert inrect.find(PLOT, geographic=True).width == pytest.approx(78.847, rel=1e-5)
    assert [(result.rank, result.area) for result in inrect.find_disjoint(L, 9)] == [(1, 900), (2, 200)]


def test_results_pickle_and_convert():
    rotated = inrect.find(L, angle="any")
    for result in (rotated, inrect.find(MASK), inrect.flip(["BW"]), inrect.corners([(0, 0)])):
        assert pickle.loads(pickle.dumps(result)) == result and b"_results" not in pickle.dumps(result)
    assert L.covers(shapely.geometry.shape(rotated)) and "area=900" in repr(rotated)


def test_find_many_keeps_order_index_and_crs_past_bad_regions():
    shapes = [PLOT, None, shapely.Point(1, 2), PLOT.difference(PLOT.centroid.buffer(1e-4)), shapely.Polygon()]
    series = geopandas.GeoSeries(shapes, index=list("abcde"), crs=4326)
    results = pickle.loads(pickle.dumps(inrect.find_many(series.to_frame("outline"), threads=2)))
    assert results.width[0] == pytest.approx(78.847, rel=1e-5) and results.geographic and results.units == "m"
    assert results.area[[1, 4]].tolist() == [0, 0] and np.isnan(results.corners[[1, 2, 4]]).all()
    assert [error is not None for error in results.error] == [False, False, True, False, False]
    assert results[3] == inrect.find(shapes[3], geographic=True) and results[1] is None
    frame = results.to_geodataframe()
    assert (frame.crs, list(frame.index), frame.geometry.isna().sum()) == (series.crs, list("abcde"), 3)
    assert PLOT.covers(frame.geometry["a"]) and "no area" in frame["error"]["c"]
    assert inrect.find_many(series.to_crs(3857)).width[0] == pytest.approx(78.847, rel=1e-5)
    assert inrect.find_many(series, geographic=False).area[0] == pytest.approx(1e-6)


def test_find_many_takes_masks_generators_and_nothing():
    results = inrect.find_many(region for region in (MASK, L, 7))
    assert results.area[:2].tolist() == [inrect.find(MASK).area, 900] and "not int" in results.error[2]
    assert len(inrect.find_many([]).to_geodataframe()) == 0


def test_a_vast_region_warns():
    with pytest.warns(inrect.DistortionWarning):
        assert inrect.find(shapely.box(0, 30, 40, 60), geographic=True).geographic


@pytest.mark.usefixtures("ctrl_c_works")
def test_ctrl_c_stops_a_batch_and_the_gil_is_free():
    ring = shapely.Point(0, 0).buffer(2, 64).difference(shapely.Point(0, 0).buffer(1, 64))
    # The timer needs the GIL to fire. Unstopped, the batch would run for many minutes.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        inrect.find_many([ring.wkb] * 60_000, angle="any")


@pytest.mark.usefixtures("ctrl_c_works")
@pytest.mark.parametrize("search", [inrect.find, lambda region, **options: inrect.find_many([region], **options)])
def test_ctrl_c_stops_one_search(search):
    # The margin leaves strips of no width, so with this effort the search would run for years.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        search("POLYGON((0 0,10 0,10 2,2 2,2 10,0 10,0 0))", margin=1, angle="any", effort=1e9)


def test_an_srid_counts():
    tagged, expected = shapely.set_srid(PLOT, 4326), inrect.find(PLOT, geographic=True)
    assert inrect.find(tagged) == inrect.find(shapely.to_wkb(tagged, include_srid=True)) == expected
    batch = inrect.find_many([None, tagged, shapely.set_srid(PLOT, 25832)])
    assert batch[1] == expected and "SRID" in batch.error[2] and batch.to_geodataframe().crs == 4326
    # A series does not update SRIDs when it is reprojected, so its own CRS wins.
    assert not inrect.find_many(geopandas.GeoSeries([tagged], crs=25832)).geographic


def test_a_batch_warns_once_with_a_count():
    countries = geopandas.GeoSeries([PLOT, shapely.box(5, 47, 15, 55), shapely.box(5, 57, 15, 65)], crs=4326)
    with pytest.warns(inrect.DistortionWarning, match="2 of the regions, first that at 1") as caught:
        inrect.find_many(countries)
    assert len(caught) == 1


def test_a_mask_in_a_batch_is_not_repaired():
    assert inrect.find_many([MASK])[0].repaired is False


def test_crop_takes_the_bands_from_any_axis():
    image = np.zeros((40, 60, 3), np.uint8)
    image[5:30, 10:50] = 200
    for axis in range(3):
        cropped = inrect.crop(np.moveaxis(image, 2, axis), channel_axis=axis)
        assert np.array_equal(np.moveaxis(cropped, axis, 2), image[5:30, 10:50])
    with pytest.raises(inrect.InputError, match="channel_axis=0"):
        inrect.crop(np.moveaxis(image, 2, 0))


def test_crop_with_alpha_masks_and_all_bands():
    scene = np.full((40, 60, 4), 9, np.uint8)
    scene[:, :10, 3] = 0
    assert inrect.crop(scene).shape == (40, 50, 4) and inrect.crop(scene, alpha=False).shape == (40, 60, 4)
    bands = np.ma.masked_equal(scene, 0)
    assert inrect.crop(bands, alpha=False, all_bands=True).shape == (40, 50, 4)
    page = np.ma.array(np.full((40, 60), 255, np.uint8))
    page[5:30, 10:50], page[0, 0] = 7, np.ma.masked
    assert inrect.crop(page, background="white").shape == (25, 40)


def test_crop():
    image = np.zeros((40, 60, 3), np.uint8)
    image[5:30, 10:50] = 200
    image[15, 30] = 0
    assert inrect.crop(image).shape == (25, 40, 3) and np.shares_memory(inrect.crop(image), image)
    assert inrect.crop(image, keep_holes=True).shape == (14, 40, 3)
    assert inrect.crop(255 - image, background=(250, 250, 250), fuzz=5, aspect=1).shape == (25, 25, 3)
    assert inrect.crop(np.dstack([np.zeros_like(image), image[..., 0]])).shape == (14, 40, 4)
    assert inrect.crop(np.ma.masked_equal(image[..., 0], 0)).shape == (14, 40)
    for mode in ("RGB", "P", "1", "F", "CMYK"):
        cropped = inrect.crop(Image.fromarray(image).point(lambda level: 255 * bool(level)).convert(mode))
        assert (cropped.mode, cropped.size) == (mode, (40, 25))
    assert inrect.crop(np.zeros((3, 3)), background="black") is None


def test_the_notes_on_a_board_are_warnings():
    with pytest.warns(inrect.InputWarning, match="line 1"):
        assert inrect.flip("A title\nBB\nWW").area == 4


def test_puzzles():
    far = 2**53
    assert inrect.corners([(-far, -far), (far, far)], anywhere=True).anywhere.area == (2 * far + 1) ** 2
    result = inrect.corners(np.array(L.exterior.coords))
    assert (result.anywhere.area, result.inside.area) == (91 * 21, 91 * 11)
    for board in (["WBB", "BWW"], "WBB\nBWW", [[1, 0, 0], [0, 1, 1]], [list("WBB"), list("BWW")]):
        assert inrect.flip(board) == inrect.FlipResult(1, 0, 2, 2, 4, [0], [])


BAD = [
    (lambda: inrect.find(None), TypeError, "2-D array"),
    (lambda: inrect.find(np.ones((4, 2))), inrect.InputError, "reshape"),
    (lambda: inrect.find(np.ones((4, 4, 3))), inrect.InputError, "inrect.crop"),
    (lambda: inrect.find([[1, 1, 1], [1]]), inrect.InputError, "differ"),
    (lambda: inrect.find(np.array([["a"] * 3])), TypeError, "comparison"),
    (lambda: inrect.find(np.broadcast_to(True, (10**7, 10**7))), inrect.InputError, "limit"),
    (lambda: inrect.find(geopandas.GeoSeries([L])), TypeError, "find_many"),
    (lambda: inrect.find([L, L]), TypeError, "find_many"),
    (lambda: inrect.find(L.wkb[:-9]), inrect.InputError, "."),
    (lambda: inrect.find(shapely.Point(0, 0)), inrect.InputError, "polygon"),
    (lambda: inrect.find(np.full((3, 1, 2), np.nan)), inrect.InputError, "finite"),
    (lambda: inrect.find(L, aspect=(16, 9)), TypeError, "16:9"),
    (lambda: inrect.find(L, angle=(0, 90)), TypeError, "0,90"),
    (lambda: inrect.find(L, angle="steep"), inrect.OptionError, "any"),
    (lambda: inrect.find(L, aspect=float("nan")), inrect.OptionError, "aspect"),
    (lambda: inrect.find(L, min_size=3), TypeError, "two numbers"),
    (lambda: inrect.find(L, margin=10**400), inrect.OptionError, "margin"),
    (lambda: inrect.find(L, min_size=(5, 5), max_size=(2, 2)), inrect.OptionError, "min_size"),
    (lambda: inrect.find(L, obstacles=[(1, 2)]), TypeError, "shapely.Point"),
    (lambda: inrect.find(MASK, margin=0.5), inrect.OptionError, "whole"),
    (lambda: inrect.find(L, guard=1), inrect.OptionError, "guard"),
    (lambda: inrect.find_disjoint(L, 0), inrect.OptionError, "count"),
    (lambda: inrect.find_many(L), TypeError, "inrect.find"),
    (lambda: inrect.find_many([L, L], margin=-1), inrect.OptionError, "margin"),
    (lambda: inrect.find_many([L], square=True), TypeError, "aspect=1"),
    (lambda: inrect.crop(MASK, background="mauve"), inrect.OptionError, "#RRGGBB"),
    (lambda: inrect.corners([(0, 0), (1, 1)]), inrect.InputError, "diagonal"),
    (lambda: inrect.corners([(0, 0.5)]), inrect.InputError, "whole"),
    (lambda: inrect.flip(["QQQQ", "WW"]), inrect.InputError, "line 1"),
    (lambda: inrect.flip(["W"], lines="diagonals"), inrect.OptionError, "rows"),
]


@pytest.mark.parametrize(("call", "kind", "hint"), BAD)
def test_bad_input_says_what_to_pass(call, kind, hint):
    with pytest.raises(kind, match=hint):
        call()


def test_the_package_needs_only_numpy_and_ships_the_command():
    code = "import inrect, sys; sys.exit(any(name in sys.modules for name in ('shapely', 'pandas', 'PIL')))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    done = subprocess.run([Path(sys.executable).parent / "inrect", "find", "-"], input=b"00\n", capture_output=True)
    assert (done.returncode, b"nothing fits" in done.stdout) == (1, True)


def test_a_list_is_a_ring_a_polygon_or_a_mask():
    shell, hole = [(0, 0), (10, 0), (10, 6), (0, 6)], [[7, 1], [9, 1], [9, 5], [7, 5]]
    regions = [shell, tuple(hole), [shell, hole], [np.array(shell), np.array(hole)], ["011", "111"], [["0", "1", "1"]]]
    assert [inrect.find(region).area for region in regions] == [60, 8, 42, 42, 4, 2]
    assert inrect.find_many(regions).area.tolist() == [60, 8, 42, 42, 4, 2]
    for doubtful in [(0, 0), (1, 0), (1, 1), (0, 1)], [(0, 0, 1.5), (4, 0, 1.5), (4, 3, 1.5)]:
        with pytest.warns(inrect.InputWarning, match="taken as a mask") as caught:
            assert isinstance(inrect.find(doubtful), inrect.GridResult)
        assert caught[0].filename == __file__


def test_a_path_is_read_as_the_command_reads_it(tmp_path):
    (grid := tmp_path / "grid.txt").write_text("011\n111\n")
    (plot := tmp_path / "plot.wkt").write_text("SRID=25832;POLYGON((0 0,10 0,10 6,0 6,0 0))")
    (posts := tmp_path / "posts.wkt").write_text("POINT(3 3)\nPOINT(9 3)")
    assert (inrect.find(grid).area, inrect.find(plot).units, inrect.find(plot, obstacles=posts).area) == (4, "m", 36)
    assert inrect.find_many([plot, posts]).area[0] == 60
    with pytest.raises(inrect.InputError, match="posts.wkt.*2 features"):
        inrect.find(posts)
    for name in str(plot), "missing.geojson":
        with pytest.raises(inrect.InputError, match="pathlib.Path"):
            inrect.find(name)


def test_corners_reads_a_picture():
    assert inrect.corners(["#..#..", "...#.#", "#....#"]).inside.area == 12


def test_a_length_on_a_page_with_two_units_needs_a_choice(tmp_path):
    path = tmp_path / "a.svg"
    page = '<svg xmlns="http://www.w3.org/2000/svg" width="50mm" height="30mm" viewBox="0 0 100 60">{}</svg>'
    path.write_text(page.format('<rect width="100" height="60"/>'))
    with pytest.raises(inrect.InputError, match='units="page"'):
        inrect.find(path, margin=5)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", inrect.InputWarning)
        assert [inrect.find(path, margin=5, units=units).area for units in ("user", "page")] == [4500, 800]


def test_a_wide_line_to_align_to_is_its_centre_line(tmp_path):
    path = tmp_path / "road.svg"
    line = '<path d="M0 200V1000" fill="none" stroke="red" stroke-width="40"/>'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{line}</svg>')
    found = inrect.find(shapely.box(-50, -50, 50, 50), size=(30, 10), align_to=path)
    assert abs(found.angle) == 90


def test_a_drawing_in_another_unit_does_not_join_a_batch(tmp_path):
    for name, units in ("mm", ezdxf.units.MM), ("inches", ezdxf.units.IN):
        drawing = ezdxf.new(units=units)
        drawing.modelspace().add_lwpolyline([(0, 0), (100, 0), (100, 50), (0, 50)], close=True)
        drawing.saveas(tmp_path / f"{name}.dxf")
    found = inrect.find_many([tmp_path / f"{name}.dxf" for name in ("mm", "inches", "mm")])
    assert (found.units, found.area[[0, 2]].tolist()) == ("mm", [5000, 5000])
    assert found.error.tolist() == [None, "its unit differs from that of the first region", None]
