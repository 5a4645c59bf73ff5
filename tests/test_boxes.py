"""The largest box, through the command and through Python, against brute force in NumPy."""

import dataclasses
import io
import itertools
import pickle

import inrect as library
import numpy as np
import pytest
import tifffile
import xarray
from PIL import Image

KEYS = ("x", "y", "z", "width", "height", "depth", "volume")


def brute_force(inside, is_allowed=lambda box: True):
    spans = [itertools.combinations(range(side + 1), 2) for side in inside.shape]
    boxes = [
        dict(zip(KEYS, (x, y, z, right - x, bottom - y, end - z, part.size), strict=True))
        for (z, end), (y, bottom), (x, right) in itertools.product(*spans)
        if (part := inside[z:end, y:bottom, x:right]).all()
    ]

    def rank(box):
        return box["volume"], -box["z"], -box["y"], -box["x"], box["width"], box["height"]

    return max(filter(is_allowed, boxes), key=rank, default={"volume": 0})


def keys_of(result):
    if isinstance(result, dict):
        return {key: result[key] for key in KEYS if key in result}
    return keys_of(dataclasses.asdict(result)) if result else {"volume": 0}


def volume(seed):
    return np.random.default_rng(seed).random((5, 6, 7)) < 0.93


@pytest.mark.parametrize(
    ("flags", "options", "is_allowed"),
    [
        ([], {}, lambda box: True),
        (["--cube"], {"cube": True}, lambda box: box["width"] == box["height"] == box["depth"]),
        (["--min-size", "1x2x4"], {"min_size": (1, 2, 4)}, lambda box: box["height"] >= 2 and box["depth"] >= 4),
        (["--max-size", "2xinfx3"], {"max_size": (2, np.inf, 3)}, lambda box: box["width"] <= 2 and box["depth"] <= 3),
        (
            ["--contains", "0,0,4"],
            {"contains": (0, 0, 4)},
            lambda b: (b["x"], b["y"], b["z"] + b["depth"]) == (0, 0, 5),
        ),
        (["--min-size", "7x6x5"], {"min_size": np.array([7, 6, 5])}, lambda box: False),
    ],
)
def test_every_form_of_a_stack_gives_the_best_box(inrect, tmp_path, flags, options, is_allowed):
    inside = volume(len(str(flags)))
    expected, levels = brute_force(inside, is_allowed), inside * np.uint8(200)
    np.save(tmp_path / "c.npy", inside)
    np.save(tmp_path / "fortran.npy", np.asfortranarray(levels))
    tifffile.imwrite(tmp_path / "a.tif", levels, imagej=True, metadata={"axes": "ZYX"})
    frames = b"".join(b"P5 7 6 255\n" + frame.tobytes() for frame in levels)
    run = inrect("box", "c.npy", "fortran.npy", "a.tif", "-", *flags, stdin=frames)
    assert list(map(keys_of, run.results)) == [expected] * 4 and run.status == (0 if expected["volume"] else 1)
    labelled = xarray.DataArray(levels, dims=("z", "y", "x"))
    for stack in inside, inside.tolist(), labelled, tmp_path / "c.npy", Image.open(tmp_path / "a.tif"):
        assert keys_of(library.find_box(stack, **options)) == expected


def test_a_last_axis_of_three_is_x_unless_axes_say_otherwise(inrect, tmp_path):
    stack = np.ones((4, 5, 3), np.uint8)
    np.save(tmp_path / "a.npy", stack)
    assert inrect("box", "a.npy").only["volume"] == library.find_box(stack).volume == 60
    assert inrect("box", "a.npy", "--axes", "yxc").only["volume"] == library.find_box(stack, axes="yxc").volume == 20


def test_the_options_on_values_apply(inrect, tmp_path):
    inside = volume(1)
    levels = np.where(inside, 9, 251).astype(np.uint8)
    np.save(tmp_path / "a.npy", levels)
    found = inrect("box", "a.npy", "--background", "white", "--fuzz", "4").only
    assert keys_of(found) == keys_of(library.find_box(levels, background="white", fuzz=4)) == brute_force(inside)
    assert keys_of(library.find_box(~inside, invert=True)) == brute_force(inside)
    assert keys_of(library.find_box(np.where(inside, 1, np.nan))) == brute_force(inside)


def test_each_label_gets_its_own_box(inrect, tmp_path):
    labels = np.random.default_rng(2).choice([0, -3, 300, 70000], (3, 3, 3)).repeat(2, 0).repeat(2, 2)
    np.save(tmp_path / "a.npy", labels)
    expected = {label: brute_force(labels == label) for label in (-3, 300, 70000)}
    assert {one["label"]: keys_of(one) for one in inrect("box", "a.npy", "--each-label").results} == expected
    found = library.find_box(labels, each_label=True)
    assert {label: keys_of(box) for label, box in found.items()} == expected and list(found) == list(expected)
    assert (labels[found[300].slices] == 300).all() and pickle.loads(pickle.dumps(found)) == found


def test_an_empty_stack_has_no_box():
    assert library.find_box(np.ones((0, 3, 3))) is None
    assert library.find_box(np.ones((0, 3, 3), int), each_label=True) == {}


@pytest.mark.parametrize(
    ("name", "value"),
    [("angle", "any"), ("aspect", "1"), ("max_outside", "1"), ("min_size", "2x2"), ("contains", "1,1,0.5")],
)
def test_an_option_without_meaning_is_refused_by_name(inrect, tmp_path, name, value):
    np.save(tmp_path / "a.npy", volume(0))
    flag = "--" + name.replace("_", "-")
    inrect("box", "a.npy", flag, value).assert_refused(flag)
    with pytest.raises(library.OptionError, match=name):
        library.find_box(volume(0), **{name: value})


def test_a_modulo_axis_is_not_merged_into_another(inrect, tmp_path):
    pixels = np.ones((2, 3, 8, 8), "u2")
    tifffile.imwrite(tmp_path / "a.ome.tif", pixels, metadata={"axes": "THYX"}, photometric="minisblack")
    inrect("box", "a.ome.tif").assert_refused("several axes")
    inrect("crop", "a.ome.tif", "-o", "b.ome.tif").assert_refused("Modulo axis")
    assert inrect("crop", "a.ome.tif", "--page", 2, "-o", "b.tif").only["area"] == 64


def test_two_series_are_no_volume(inrect, tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as writer:
        writer.write(np.ones((5, 8, 8), "u2"), metadata={"axes": "ZYX"})
        writer.write(np.ones((2, 8, 8), "u2"), metadata={"axes": "TYX"})
    inrect("box", "a.tif").assert_refused("series")


def test_scattered_labels_get_the_boxes_of_their_own_masks():
    labels = np.random.default_rng(0).integers(1, 60, (12, 14, 16)).repeat(2, axis=2)
    found = library.find_box(labels, each_label=True)
    for label in range(1, 60):
        assert found[label].slices == library.find_box(labels == label).slices


def test_what_is_no_volume_is_refused(inrect, tmp_path):
    channels = np.ones((3, 2, 8, 8), np.uint8)
    tifffile.imwrite(tmp_path / "a.tif", channels, imagej=True, metadata={"axes": "ZCYX"})
    inrect("box", "a.tif").assert_refused("several axes")
    with tifffile.TiffWriter(tmp_path / "b.tif") as file:
        for series in channels[0, 0], channels[0], channels[1]:
            file.write(series, photometric="minisblack")
    inrect("box", "b.tif").assert_refused("several series")
    inrect("box", "-", stdin=b"POLYGON((0 0,1 0,1 1,0 0))").assert_refused("pixels are needed")
    named = xarray.DataArray(channels, dims=("time", "z", "y", "x"))
    for stack, options in [
        (channels, {"axes": "zzyx"}),
        (named, {"each_label": True}),
        (Image.open(tmp_path / "a.tif"), {}),
        (Image.open(io.BytesIO((tmp_path / "a.tif").read_bytes())), {}),
    ]:
        with pytest.raises(library.InputError, match="several axes"):
            library.find_box(stack, **options)
    assert library.find_box(named[:1]).depth == 2


@pytest.mark.parametrize("dims", [("z", "y", "x"), ("lat", "lon", "height"), ("time", "y", "z", "x")])
def test_the_slices_of_a_box_follow_the_axes_of_its_array(dims):
    inside = volume(3)
    array = {"z": inside, "lat": inside.transpose(1, 2, 0), "time": inside.transpose(1, 0, 2)[np.newaxis]}[dims[0]]
    box = library.find_box(xarray.DataArray(array, dims=dims))
    assert keys_of(box) == brute_force(inside) and array[box.slices].sum() == box.volume


def test_the_bands_of_an_xarray_are_no_slices():
    assert library.find_box(xarray.DataArray(np.ones((3, 4, 5), np.uint8), dims=("band", "y", "x"))).depth == 1


def test_labels_have_no_automatic_background_and_zeros_are_drawn_outside(inrect, tmp_path):
    np.save(tmp_path / "a.npy", np.pad(np.ones((9, 9, 9), np.uint8), 9))
    inrect("box", "a.npy", "--each-label", "--background", "auto").assert_refused("--background")
    inrect("box", "a.npy", "--each-label", "--plot", "a.png")
    assert max(Image.open(tmp_path / "a.png").getpixel((30, 30))) < 100


def test_the_plot_shows_the_box_in_three_views(inrect, tmp_path):
    inside = np.zeros((30, 40, 60), bool)
    inside[5:15, 10:30, 20:50] = True
    np.save(tmp_path / "a.npy", inside)
    inrect("box", "a.npy", "--plot", "a.png")
    pixels = np.asarray(Image.open(tmp_path / "a.png")).astype(int)
    scale = 900 / (60 + 3 + 30)

    def is_orange(x, y):
        red, _, blue = pixels[round(20 + y * scale), round(20 + x * scale)]
        return red > blue + 40

    # The views of z start 3 voxels beyond the first one.
    assert all(is_orange(*point) for point in [(35, 20), (63 + 10, 20), (35, 43 + 10)])
    assert not any(is_orange(*point) for point in [(10, 20), (63 + 20, 20), (35, 43 + 20)])
