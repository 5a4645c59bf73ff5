"""Georeferenced scenes: a common crop, a quality band, lengths on the map, and labels."""

import geopandas
import inrect as library
import numpy as np
import pytest
import rasterio
from PIL import Image
from rasterio import Affine

WORLD = np.arange(1, 100 * 100 + 1, dtype=np.uint16).reshape(100, 100)


@pytest.fixture
def scene(tmp_path):
    def write(name, pixels, column=0, row=0, pixel=(30, 30), crs="EPSG:32633", tags=None, **profile):
        transform = Affine(pixel[0], 0, 5e5 + 30 * column, 0, -pixel[1], 5e6 - 30 * row)
        profile |= {"height": pixels.shape[0], "width": pixels.shape[1], "count": 1, "dtype": pixels.dtype}
        with rasterio.open(tmp_path / name, "w", crs=crs, transform=transform, **profile) as file:
            file.write(pixels, 1)
            file.update_tags(**tags or {})
        return tmp_path / name

    return write


@pytest.mark.parametrize("flags", [[], ["--angle", "20"]])
def test_a_common_crop_covers_the_same_ground(flags, scene, inrect, tmp_path):
    scene("a.tif", WORLD[10:70, 5:90], 5, 10, nodata=0)
    scene("b.tif", np.triu(WORLD[:80, 20:], -40), 20, 0, nodata=0)
    assert inrect("crop", "a.tif", "b.tif", "--common", "-o", "out", *flags).status == 0
    with rasterio.open(tmp_path / "out/a.tif") as a, rasterio.open(tmp_path / "out/b.tif") as b:
        assert a.transform.almost_equals(b.transform) and np.array_equal(a.read(), b.read()) and a.read().all()


def test_scenes_that_cannot_share_a_crop_are_named(scene, inrect):
    scene("a.tif", WORLD)
    for name, place in {"half": {"column": 0.5}, "finer": {"pixel": (10, 10)}, "zone": {"crs": "EPSG:32634"}}.items():
        scene(f"{name}.tif", WORLD, **place)
        inrect("crop", "a.tif", f"{name}.tif", "--common", "--dry-run").assert_refused(f"{name}.tif")
    scene("far.tif", WORLD, 1500)
    run = inrect("crop", "a.tif", "far.tif", "a.tif", "--common", "--dry-run")
    assert run.status == 1 and "far.tif" in run.stderr and "a.tif" not in run.stderr


@pytest.mark.parametrize("tags", [{}, {"AREA_OR_POINT": "Point"}])
@pytest.mark.parametrize("name", ["out.tif", "out.png"])
def test_a_turned_crop_lies_where_its_pixels_came_from(name, tags, scene, inrect, tmp_path):
    scene("a.tif", WORLD, nodata=0, tags=tags)
    assert inrect("crop", "a.tif", "--angle", "25", "--margin", 2, "--resample", "bicubic", "-o", name).status == 0
    with rasterio.open(tmp_path / name) as crop:
        assert (crop.crs, crop.nodata) == ("EPSG:32633", 0 if name == "out.tif" else None)
        rows, columns = np.indices(crop.shape) + 0.5
        x, y = crop.transform @ (columns, rows)
        assert abs(crop.read(1) - (((5e6 - y) / 30 - 0.5) * 100 + (x - 5e5) / 30 + 0.5)).max() < 0.51


def test_a_quality_band_rules_out_clouds_though_holes_are_filled(scene, inrect):
    quality = np.full((100, 100), 21824, np.uint16)
    quality[50:, :], quality[40:45, 20:30] = 21952, 22280
    scene("a.tif", WORLD)
    scene("quality.tif", quality)
    scene("clear.tif", (quality != 22280).astype(np.uint8), nbits=1, photometric="MINISWHITE")
    expected = library.find_crop(WORLD, mask=quality, valid=[21824, 21952])
    assert (expected.x, expected.width, expected.height) == (30, 70, 100)
    assert library.find_crop(WORLD, mask=quality != 22280) == expected
    for flags in ["--mask", "quality.tif", "--valid", "21824,21952"], ["--mask", "clear.tif"]:
        assert inrect("crop", "a.tif", "--dry-run", *flags).only["area"] == 7000
        assert inrect("find", "a.tif", "--guard", 3, *flags).only["area"] == 6700
    for name, pixels, column in [("moved.tif", quality, 3), ("small.tif", quality[1:], 0)]:
        inrect("find", "a.tif", "--mask", scene(name, pixels, column)).assert_refused("--mask")
    inrect("find", "a.tif", "--valid", "1").assert_refused("--mask")


def test_lengths_on_the_map_round_to_the_safe_side(scene, inrect):
    path = scene("a.tif", WORLD, pixel=(0.1, 0.05))
    for options, expected in [
        ({"size": (0.3, 0.31)}, (0, 0, 3, 7)),
        ({"max_size": (0.3, 0.34)}, (0, 0, 3, 6)),
        ({"size": (0.1, 0.05), "contains": (500001.25, 4999999.01)}, (12, 19, 1, 1)),
    ]:
        flags = [
            f"--{name.replace('_', '-')}={a}{',' if name == 'contains' else 'x'}{b}" for name, (a, b) in options.items()
        ]
        for found in (
            inrect("find", path, "--units", "map", *flags).only,
            vars(library.find(path, units="map", **options)),
        ):
            assert tuple(found[key] for key in ("x", "y", "width", "height")) == expected
    assert inrect("pack", path, "--units", "map", "--size", "1x1", "--clearance", "0.2").only["count"] == 36
    assert "--units map" in inrect("find", path, "--size", "2x3").stderr
    assert not inrect("find", path, "--size", "2x3", "--units", "pixels").stderr
    inrect("find", path, "--size", "0.5x3").assert_refused("--units map")
    inrect("find", path, "--square", "--units", "map").assert_refused("not square")
    inrect("find", "-", "--units", "map", stdin=b"11\n11").assert_refused("not georeferenced")


@pytest.mark.parametrize("options", [{}, {"clearance": 0.5}, {"angle": 30}])
def test_each_label_gives_what_its_own_mask_gives(options, scene, inrect, tmp_path):
    coarse = np.random.default_rng(1).choice([0, 3, 7, 200, 255], (9, 14)).astype(np.uint8)
    labels = np.kron(coarse, np.ones((4, 5), np.uint8))
    expected = {label: library.find(labels == label, **options) for label in (3, 7, 200, 255)}
    found = library.find_each_label(labels, **options)
    assert {label: result.area for label, result in found.items()} == pytest.approx(
        {k: r.area for k, r in expected.items()}
    )
    np.save(tmp_path / "a.npy", np.asfortranarray(labels.astype(">i8")))
    paletted = Image.fromarray(labels)
    paletted.putpalette([0] * 768)
    paletted.save(tmp_path / "a.png")
    scene("a.tif", labels, tiled=True, blockxsize=16, blockysize=16, nodata=255)
    for name, count in [("a.npy", 4), ("a.png", 4), ("a.tif", 3)]:
        flags = [f"--{option}={value}" for option, value in options.items()]
        results = inrect("find", name, "--each-label", "-o", f"{name}.gpkg", *flags).results
        assert [result["label"] for result in results] == list(found)[:count]
        assert all(
            r["area"] == found[r["label"]].area and r.get("x") == vars(found[r["label"]]).get("x") for r in results
        )
    assert geopandas.read_file(tmp_path / "a.tif.gpkg").rect_label.tolist() == [3, 7, 200]
    inrect("find", scene("f.tif", labels.astype("f4")), "--each-label").assert_refused("whole numbers")


def test_many_masks_give_their_pixels():
    masks = [np.tri(4, 6, 2, dtype=bool)[::-1, ::-1], np.zeros((3, 3), bool)]
    results, alone = library.find_many(masks), library.find(masks[0])
    assert results.slices == [alone.slices, None] and (results[0].x, results[0].y) == (alone.x, alone.y)
    assert np.array_equal([results.x, results.y], [[alone.x, np.nan], [alone.y, np.nan]], equal_nan=True)


def test_a_turned_crop_neither_mixes_nodata_in_nor_makes_more(scene, inrect, tmp_path):
    stripes = np.where(np.arange(100) % 6 < 3, 3, 250).astype(np.uint8) * np.ones((100, 1), np.uint8)
    level = np.full((100, 100), 1000, np.int16)
    level[40:50, 40:50] = -9999
    for name, pixels, nodata in [("stripes", stripes, 0), ("level", level, -9999)]:
        inrect("crop", scene(f"{name}.tif", pixels, nodata=nodata), "--angle", 20, "--fill-holes", "-o", "out/")
    with rasterio.open(tmp_path / "out/stripes.tif") as one, rasterio.open(tmp_path / "out/level.tif") as other:
        assert one.read().all() and np.unique(other.read()).tolist() == [-9999, 1000]


def test_an_image_on_no_map_does_not_hide_that_scenes_differ(scene, inrect, tmp_path):
    Image.fromarray(WORLD).save(tmp_path / "quicklook.png")
    scenes = [scene("a.tif", WORLD), scene("b.tif", WORLD, 30)]
    assert inrect("crop", "quicklook.png", scenes[0], "--common", "--dry-run").status == 0
    for images in ["quicklook.png", *scenes], [*scenes, "quicklook.png"]:
        inrect("crop", *images, "--common", "--dry-run").assert_refused("different ground")
