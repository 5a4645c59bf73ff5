"""Tests the options of Python's `find` that say which pixels are inside, on arrays, PIL images and paths."""

import inrect as library
import numpy as np
import pytest
import rasterio
import shapely
import xarray
from PIL import Image


def print_on_a_page():
    """Returns an RGBA image of a red print with a white hole, on a page that is nearly white and partly translucent."""
    page = np.full((40, 60, 4), 255, np.uint8)
    page[::2, :, :3] = 252
    page[5:30, 10:50, :3] = (200, 30, 30)
    page[12, 20, :3] = 255
    page[:, 55:, 3] = 100
    return page


PAGE = print_on_a_page()
CLASSES = np.repeat([[4] * 15 + [7] * 30 + [0] * 15], 40, axis=0).astype(np.uint8)
WHITE = {"background": "white", "fuzz": 5}


def box(result):
    return result.x, result.y, result.width, result.height


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (WHITE, (21, 5, 29, 25)),
        (WHITE | {"fill_holes": True}, (10, 5, 40, 25)),
        (WHITE | {"invert": True}, (0, 30, 60, 10)),
        ({"min_alpha": 200}, (0, 0, 55, 40)),
        ({"mask": CLASSES}, (0, 0, 45, 40)),
        (WHITE | {"fill_holes": True, "mask": CLASSES, "valid": [7]}, (15, 5, 30, 25)),
    ],
)
def test_arrays_images_and_paths_agree_with_the_command(options, expected, inrect, tmp_path):
    Image.fromarray(PAGE).save(tmp_path / "page.png")
    Image.fromarray(CLASSES).save(tmp_path / "classes.png")
    values = options | {"mask": "classes.png", "valid": 7}
    flags = [f"--{name.replace('_', '-')}" + ("" if values[name] is True else f"={values[name]}") for name in options]
    printed = inrect("find", "page.png", *flags).only
    assert (printed["x"], printed["y"], printed["width"], printed["height"]) == expected

    regions = [PAGE, Image.fromarray(PAGE), tmp_path / "page.png"]
    for region in regions:
        assert box(library.find(region, **options)) == expected
        assert box(library.find_disjoint(region, 2, **options)[0]) == expected
        assert expected in map(box, library.find_each_part(region, **options))
        assert library.pack(region, expected[2:], **options).count == 1
    assert list(map(box, library.find_many(regions, **options))) == [expected] * 3
    assert box(library.find(np.moveaxis(PAGE, 2, 0), channel_axis=0, **options)) == expected
    if "mask" in options:
        assert box(library.find(PAGE, **options | {"mask": tmp_path / "classes.png"})) == expected


def test_options_that_only_change_the_mask_refuse_zeros_that_could_be_data():
    heights = np.array([[0, 0, 0, np.nan, 5, 5]] * 3)
    for options in {}, {"invert": False, "background": None}:
        assert box(library.find(heights, **options)) == (4, 0, 2, 3)
    for region in heights, np.ma.masked_equal([[0, 0, 0, 9, 5, 5]] * 3, 9):
        for name, value in {"fill_holes": True, "mask": np.ones(heights.shape), "invert": True}.items():
            with pytest.raises(library.OptionError, match=f"{name}: .* zeros could be data"):
                library.find(region, **{name: value})
        assert box(library.find(region, invert=True, background=0)) == (0, 0, 4, 3)
        assert box(library.find(region, invert=True, all_bands=True)) == (3, 0, 1, 3)
    # With only one of the two, nothing is in doubt.
    assert box(library.find(np.nan_to_num(heights), invert=True)) == (0, 0, 4, 3)
    assert box(library.find(heights + 1, invert=True)) == (3, 0, 1, 3)


def test_bands_may_be_masked_or_have_nodata():
    scene = np.full((6, 9, 3), 9, np.int16)
    scene[:, :2], scene[:, 2, 1] = -1, -1
    declared = xarray.DataArray(np.moveaxis(scene, 2, 0), dims=("band", "y", "x"), attrs={"_FillValue": -1})
    for region in np.ma.masked_equal(scene, -1), declared:
        assert [library.find(region, all_bands=True).x, library.find(region, alpha=False).x] == [3, 2]


def test_a_fourth_band_that_may_not_be_alpha_must_be_named():
    scene = np.full((6, 9, 4), 9, np.uint16)
    assert library.find(scene, background=0).area == 54
    scene[:, :2, 3] = 0
    with pytest.raises(library.OptionError, match="alpha=True or alpha=False"):
        library.find(scene, background=0)
    assert [library.find(scene, alpha=alpha).x for alpha in (True, False)] == [2, 0]


def test_a_pil_image_of_several_bands_needs_no_option():
    assert box(library.find(Image.fromarray(np.pad(PAGE[..., :3], [(1, 0), (2, 0), (0, 0)])))) == (2, 1, 60, 40)


def test_lists_and_empty_images():
    assert box(library.find([[9, 9, 9, 9, 1]], background=9)) == (4, 0, 1, 1)
    assert box(library.find(["001", "011"], invert=True)) == (0, 0, 2, 1)
    assert library.find(np.zeros((0, 5, 3), np.uint8), background="white") is None


def test_labels_take_a_mask():
    found = library.find_each_label(CLASSES, mask=np.arange(60) < np.full((40, 1), 20))
    assert {label: box(result) for label, result in found.items()} == {4: (0, 0, 15, 40), 7: (15, 0, 5, 40)}


def test_a_fuzz_without_effect_warns(tmp_path):
    image = PAGE.copy()
    image[0, 0, 3] = 0
    Image.fromarray(image).save(tmp_path / "page.png")
    for region in image, tmp_path / "page.png":
        with pytest.warns(library.InputWarning, match="fuzz had no effect") as caught:
            library.find(region, fuzz=3)
        assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(library.InputWarning, match="4 of the regions, first that at 1: fuzz had no effect") as caught:
        library.find_many([PAGE[..., :3], *[image, tmp_path / "page.png"] * 2], fuzz=3)
    assert len(caught) == 1


def test_a_result_is_drawn_in_front_of_its_image():
    drawn = library.find(PAGE, **WHITE)._repr_svg_()
    assert drawn == library.find(np.any(PAGE[..., :3] < 250, axis=2))._repr_svg_()


def test_a_mask_on_another_grid_is_refused(tmp_path):
    for name, west in ("scene.tif", 5e5), ("quality.tif", 5e5 + 60):
        profile = {"width": 60, "height": 40, "count": 1, "dtype": "uint8", "crs": "EPSG:32633"}
        transform = rasterio.Affine(30, 0, west, 0, -30, 5e6)
        with rasterio.open(tmp_path / name, "w", transform=transform, **profile) as file:
            file.write(CLASSES, 1)
    with pytest.raises(library.OptionError, match="mask: .*starts at pixel 2,0"):
        library.find(tmp_path / "scene.tif", mask=tmp_path / "quality.tif")


@pytest.mark.parametrize(
    ("region", "options", "named"),
    [
        (shapely.box(0, 0, 4, 4), {"mask": CLASSES}, "mask"),
        (shapely.box(0, 0, 4, 4), {"alpha": True}, "alpha"),
        ([(0, 0), (4, 0), (4, 4)], {"background": 0}, "background"),
        (CLASSES, {"valid": [7]}, "valid"),
        (CLASSES, {"mask": CLASSES[1:]}, "mask"),
        (CLASSES, {"mask": PAGE}, "mask"),
        (CLASSES, {"channel_axis": 0}, "channel_axis"),
        (PAGE, {"background": "mauve"}, "background"),
    ],
)
def test_an_option_that_cannot_apply_is_refused_by_name(region, options, named):
    with pytest.raises(library.OptionError, match=named):
        library.find(region, **options)
    with pytest.raises(library.OptionError, match=named):
        library.find_many([region], **options)


def test_a_crop_refuses_a_path_and_says_what_to_do(tmp_path):
    for function, path in (library.crop, tmp_path / "page.png"), (library.find_crop, "page.png"):
        with pytest.raises(TypeError, match=r"image: .* not a path: pass PIL\.Image\.open"):
            function(path)


@pytest.mark.parametrize("options", [WHITE, WHITE | {"mask": CLASSES}, WHITE | {"guard": 1, "margin": np.zeros(3)}])
def test_a_missing_or_unreadable_image_does_not_stop_a_batch(options, tmp_path):
    found = library.find_many([None, tmp_path / "absent.png", PAGE], **options)
    assert found.area[0] == 0 and np.isnan(found.area[1]) and found.area[2] > 0
    assert [error is not None and "absent.png" in error for error in found.error] == [False, True, False]
    assert found.error[0] is None and len(library.find_many([], **WHITE)) == 0


def test_ties_come_as_lists():
    labels = np.array([[3, 0, 3, 5, 5]])
    ties = library.find_each_label(labels, ties=True, size=(1, 1))
    assert {label: [tie.x for tie in found] for label, found in ties.items()} == {3: [0, 2], 5: [3, 4]}
    assert library.find_each_label(labels, ties=True, size=(2, 1))[3] == library.find(labels * 0, ties=True) == []
    with pytest.raises(library.OptionError, match="ties"):
        library.find_many([labels], ties=True)


def test_a_batch_counts_outside_pixels():
    masks = [np.ones((3, 3)), 1 - np.eye(3)]
    assert library.find_many(masks, max_outside=3).outside.tolist() == [0, 3]
    assert np.isnan(library.find_many(masks).outside).all()


def test_a_pair_of_valid_values_is_not_taken_for_two_values():
    with pytest.raises(TypeError, match="4..6"):
        library.find(np.ones((3, 3)), mask=np.full((3, 3), 5), valid=[(4, 6)])


def test_a_size_of_holes_after_a_space_is_refused_before_any_work(inrect, tmp_path):
    Image.new("L", (9, 9), 200).save(tmp_path / "a.png")
    inrect("crop", "a.png", "--fill-holes", "5", "-o", "crops/").assert_refused("--fill-holes=5")
    assert not (tmp_path / "crops").exists()
