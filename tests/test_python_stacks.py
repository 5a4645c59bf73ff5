"""Stacks in Python: arrays with `axes`, files, PIL images of several frames, and xarrays."""

import io
import json
import pickle

import inrect
import numpy as np
import pytest
import xarray
from PIL import Image, ImageSequence
from rasterio.transform import Affine
from test_stacks import BOX, COLOUR, GREY, WINDOW, sequence


def box(result):
    return result.x, result.y, result.width, result.height


@pytest.mark.parametrize("axes", ["zyxc", "zcyx", "czyx", "yxcz"])
def test_an_array_in_any_order_of_axes(axes):
    def arranged(array):
        return array.transpose(["zyxc".index(letter) for letter in axes])

    stack = arranged(COLOUR)
    assert box(inrect.find(stack, axes=axes)) == box(inrect.find_crop(stack, axes=axes)) == BOX
    crop = inrect.crop(stack, axes=axes)
    assert np.shares_memory(crop, stack) and np.array_equal(crop, arranged(COLOUR[:, 9:116, 5:153]))
    alone = [inrect.crop(frame, mask=GREY.all(axis=0), angle=4, resample="nearest") for frame in COLOUR]
    assert np.array_equal(inrect.crop(stack, axes=axes, angle=4, resample="nearest"), arranged(np.stack(alone)))


def test_a_stack_of_masks_and_of_labels():
    masks = np.random.default_rng(0).random((3, 20, 30)) > 0.05
    common = masks.all(axis=0)
    assert inrect.find(masks, axes="zyx") == inrect.find(list(masks), axes="zyx") == inrect.find(common)
    assert inrect.find(np.where(masks, 1, np.nan)[np.newaxis], axes="zzyx") == inrect.find(common)
    assert inrect.find(~masks, axes="zyx", invert=True) == inrect.find(common)
    assert inrect.pack(masks, (2, 2), axes="zyx").count == inrect.pack(common, (2, 2)).count
    labels = inrect.find_each_label(np.where(masks, 7, 3), axes="zyx")
    assert box(labels[7]) == box(inrect.find(common)) and list(labels) == [3, 7]
    assert inrect.find(masks[:0], axes="zyx") is None


@pytest.mark.parametrize("options", [{"axes": "zxy"}, {"axes": "zyxc"}, {"axes": "zyx", "channel_axis": 0}])
def test_axes_that_do_not_suit_are_refused(options):
    for call in inrect.find, inrect.crop:
        with pytest.raises(inrect.OptionError, match="axes"):
            call(GREY, **options)


def test_files(tmp_path):
    np.save(tmp_path / "a.npy", GREY)
    (tmp_path / "a.pgm").write_bytes(sequence(GREY))
    (tmp_path / "a.wkt").write_text("POLYGON((0 0,1 0,1 1,0 0))")
    assert box(inrect.find(tmp_path / "a.npy", axes="zyx")) == box(inrect.find(tmp_path / "a.pgm")) == BOX
    for name in "a.pgm", "a.wkt":
        with pytest.raises(inrect.OptionError, match="axes: .*does not apply"):
            inrect.find(tmp_path / name, axes="zyx")


def opened(frames, kind):
    file, (first, *others) = io.BytesIO(), map(Image.fromarray, frames)
    first.save(file, kind, save_all=True, append_images=others)
    return Image.open(file)


@pytest.mark.filterwarnings("ignore::inrect.InputWarning")
@pytest.mark.parametrize("kind", ["TIFF", "PNG", "GIF"])
def test_a_pil_image_keeps_all_its_frames(kind):
    image = opened(GREY, kind)
    crop = inrect.crop(image, axes="zyx")
    image.seek(2)
    assert box(inrect.find_crop(image, axes="zyx")) == BOX and image.tell() == 2
    assert inrect.find(crop, axes="zyx", background="black").area == 148 * 107
    file = io.BytesIO()
    pickle.loads(pickle.dumps(crop)).save(file, kind, save_all=True)
    assert np.array_equal([frame.convert("L") for frame in ImageSequence.Iterator(Image.open(file))], GREY[WINDOW])
    assert inrect.crop(image, axes="zyx", angle=4).n_frames == 6


@pytest.mark.parametrize("search", [inrect.find, inrect.crop, inrect.find_each_label])
def test_a_loop_over_frames_never_gets_the_result_of_the_stack(search):
    with pytest.raises(inrect.InputError, match=r'image.copy\(\) for this one, or axes="zyx"'):
        search(next(ImageSequence.Iterator(opened(GREY, "TIFF"))))
    with pytest.raises(inrect.OptionError, match="takes only"):
        search(opened(GREY, "TIFF"), axes="yxc")


@pytest.mark.parametrize("kind", ["TIFF", "GIF"])
def test_a_pil_mask_has_the_frames_of_its_stack(kind):
    assert box(inrect.find(np.ones_like(GREY), axes="zyx", mask=opened(GREY, kind))) == BOX


def test_pil_frames_of_unequal_size_are_named():
    with pytest.raises(inrect.InputError, match="frame 2 has 120×160"):
        inrect.crop(opened([GREY[0], GREY[1].T], "TIFF"), axes="zyx")


TRANSFORM = Affine(10, 0, 5000, 0, -10, 9000)


def scene(values, *dims):
    coords = {
        "y": 8995 - 10.0 * np.arange(120),
        "x": 5005 + 10.0 * np.arange(160),
        "spatial_ref": ((), 0, {"GeoTransform": " ".join(map(str, TRANSFORM.to_gdal()))}),
        dims[0]: np.arange(len(values)),
    }
    return xarray.DataArray(values, coords, (*dims, "y", "x"), "scene", {"units": "K", "transform": TRANSFORM})


def transform_of(array):
    stated = Affine.from_gdal(*map(float, array.spatial_ref.GeoTransform.split()))
    assert stated == array.attrs["transform"]
    return stated


def test_an_xarray_keeps_its_coordinates_and_its_place():
    whole = scene(np.moveaxis(COLOUR, 3, 1), "time", "band")
    crop = inrect.crop(whole)
    assert crop.equals(whole[WINDOW]) and (crop.name, crop.units) == ("scene", "K")
    assert transform_of(crop) == Affine(10, 0, 5050, 0, -10, 8910) and transform_of(whole) == TRANSFORM
    assert transform_of(inrect.crop(whole[..., 2:, 3:])) == transform_of(crop)
    assert transform_of(inrect.crop(whole.transpose("x", "band", "y", "time"))) == transform_of(crop)


def test_a_rotated_xarray_says_where_each_pixel_lies():
    rows, columns = np.mgrid[:120, :160]
    whole = scene(np.stack([5005 + 10.0 * columns, 8995 - 10.0 * rows]), "time")
    crop = inrect.crop(whole, angle=20, size=(60, 40), resample="bicubic")
    assert crop.dims == whole.dims and crop.time.equals(whole.time.assign_coords(spatial_ref=crop.spatial_ref))
    assert np.allclose(crop, [crop.xc, crop.yc], atol=0.5, rtol=0)
    assert np.allclose(np.reshape(transform_of(crop), (3, 3)) @ (7.5, 3.5, 1), (crop.xc[3, 7], crop.yc[3, 7], 1))


def test_the_name_of_a_dimension_tells_frames_from_bands():
    assert box(inrect.find(scene(GREY, "time"))) == box(inrect.find_crop(scene(GREY, "time"))) == BOX
    assert inrect.find_crop(scene(GREY, "band")).area == 160 * 120
    with pytest.raises(inrect.OptionError, match='axes="cyx" or axes="zyx"'):
        inrect.crop(scene(GREY, "run"))
    assert box(inrect.find_crop(scene(GREY, "run"), axes="zyx")) == BOX
    assert inrect.crop(scene(GREY[[1, 1, 1]], "run")).shape == (3, 118, 155)


def test_a_mask_has_one_frame_or_as_many_as_the_stack(tmp_path):
    frames, classes = np.ones((2, 3, 6), np.uint8), np.full((2, 3, 6), 4, np.uint8)
    classes[0, :, 0], classes[1, :, 5] = 0, 9
    assert inrect.find(frames, axes="zyx", mask=classes).width == 5
    assert inrect.crop(frames, axes="zyx", mask=classes, valid="4..6").shape == (2, 3, 4)
    (tmp_path / "classes.pgm").write_bytes(b"".join(b"P5 6 3 255\n" + frame.tobytes() for frame in classes))
    for mask in classes, tmp_path / "classes.pgm":
        with pytest.raises(inrect.OptionError, match="it has 2 frames, and the image has 1"):
            inrect.find(frames[0], mask=mask)


def test_an_xarray_mask_must_agree_with_the_image_where_neither_has_a_grid():
    coords = {"y": [0, 1, 3, 7], "x": [0, 1, 2, 9]}
    image = xarray.DataArray(np.ones((4, 4), np.uint8), coords, ("y", "x"))
    mask = (image.y < 3) & (image.x >= 0)
    assert inrect.find(image, mask=mask).area == inrect.find(image, mask=mask.expand_dims("band")).area == 8
    for other, cause in (mask.sortby("y", ascending=False), "coordinates 'y'"), (mask.T, "order"):
        with pytest.raises(inrect.OptionError, match=cause):
            inrect.crop(image, mask=other)


def test_the_control_points_of_an_xarray_move_with_its_crop():
    points = {"features": [{"properties": {"row": 0, "col": 1}}]}
    mapping = xarray.DataArray(0, attrs={"gcps": json.dumps(points)})
    image = xarray.DataArray(
        np.pad(np.ones((4, 4)), (3, 0), constant_values=np.nan), {"spatial_ref": mapping}, ("y", "x")
    )
    [point] = json.loads(inrect.crop(image).spatial_ref.attrs["gcps"])["features"]
    assert point["properties"] == {"row": -3, "col": -2} and json.loads(image.spatial_ref.attrs["gcps"]) == points


def test_saying_that_there_is_no_alpha_does_not_settle_the_axes():
    years = np.ones((2, 4, 6), np.uint8)
    years[0, :, 0] = 0
    with pytest.raises(inrect.OptionError, match="bands or frames"):
        inrect.find(xarray.DataArray(years, dims=("year", "y", "x")), alpha=False)


def test_a_mask_has_the_axes_of_its_stack():
    cube = np.ones((8, 8, 8))
    mask = cube.copy()
    mask[:, :4] = 0
    assert inrect.find(cube, axes="yxz", mask=mask).x == 4
    scenes = xarray.DataArray(np.moveaxis(mask, 1, 2), dims=("scene", "y", "x"))
    scenes[0, 0] = 0
    found = inrect.find(cube, axes="zyx", mask=scenes)
    assert (found.x, found.y) == (4, 1)
    with pytest.raises(inrect.OptionError, match="no names"):
        inrect.find(xarray.DataArray(cube, dims=("y", "x", "time")), mask=mask)
