"""A stack has one result, for the pixels that are inside in every frame, and its crop has all its frames."""

import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
import rasterio
import tifffile
from conftest import BINARY
from photos import photo
from PIL import Image
from test_images import npy, saved

PICTURE = np.asarray(photo(1, 160, 120))
SHIFTS = [(0, 0), (5, -2), (-7, 3), (1, 9), (-1, -4), (2, 2)]
# The rectangle that all those shifts leave.
BOX = (5, 9, 148, 107)
WINDOW = np.s_[..., 9:116, 5:153]


def shifted(picture, x, y, colour=0):
    return np.asarray(Image.fromarray(picture).rotate(0, translate=(x, y), fillcolor=colour))


COLOUR = np.stack([shifted(PICTURE, *shift) for shift in SHIFTS])
GREY = COLOUR[..., 1].copy()


def sequence(frames, kind="PPM", **options):
    return b"".join(saved(Image.fromarray(frame), kind, **options) for frame in frames)


def tiff(array, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, array, **({"photometric": "minisblack"} | options))
    return file.getvalue()


def pages(*pairs):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for pixels, options in pairs:
            writer.write(pixels, metadata=None, **options)
    return file.getvalue()


def box(result):
    return result["x"], result["y"], result["width"], result["height"]


def window(result):
    return np.s_[..., result["y"] : result["y"] + result["height"], result["x"] : result["x"] + result["width"]]


def dry_run(inrect, data, *options):
    return inrect("crop", "-", "--dry-run", *options, stdin=data).only


STACKS = {
    "PGMs": (sequence(GREY), []),
    "PNGs": (sequence(GREY, "PNG", compress_level=0), []),
    "TIFF": (tiff(GREY, compression="zlib"), []),
    "ImageJ's unlisted frames": (tiff(GREY, imagej=True, truncate=True), []),
    "array": (npy(GREY), ["--axes", "zyx"]),
    "array in Fortran order": (npy(np.asfortranarray(GREY)), ["--axes", "zyx"]),
}


@pytest.mark.parametrize("name", STACKS)
def test_one_result_and_every_frame(inrect, tmp_path, name):
    data, options = STACKS[name]
    (tmp_path / "a").write_bytes(data)
    for source in "a", "-":
        assert box(inrect("find", source, *options, stdin=data).only) == BOX
        assert box(inrect("crop", source, *options, "-o", "all.tif", "--overwrite", stdin=data).only) == BOX
        assert np.array_equal(tifffile.imread(tmp_path / "all.tif"), GREY[WINDOW])
    assert inrect("pack", "a", *options, "--size", "74x53").only["count"] == 4
    assert inrect("crop", "-", *options, "-o", "own", stdin=data).status == 0
    own = (tmp_path / "own").read_bytes()
    if options:
        assert np.array_equal(np.load(io.BytesIO(own)), GREY[WINDOW])
    elif name == "PGMs":
        assert own == sequence(GREY[WINDOW])
    assert box(inrect("find", "own", *options, "--page", 6).only) == (0, 0, 148, 107)


@pytest.mark.parametrize("kind", ["PPM", "PNG", "JPEG"])
def test_a_long_pipe_loses_no_frame(inrect, kind):
    rng = np.random.default_rng(0)
    frames = rng.integers(120, 255, (300, 48, 64), "u1")
    frames[150, :, :8] = frames[-1, 40:] = 0
    data = sequence(frames, kind, quality=100)
    assert box(dry_run(inrect, data, "--guard", 0)) == (8, 0, 56, 40)
    assert dry_run(inrect, data, "--max-pixels", frames.size)
    inrect("find", "-", "--max-pixels", frames.size - 1, stdin=data).assert_refused("300 frames of 64×48 pixels")
    inrect("find", "-", stdin=data[:-30]).assert_refused("frame 300: ")
    broken = sequence(frames[:200], kind) + b"noise" + sequence(frames[200:], kind)
    inrect("find", "-", stdin=broken).assert_refused("frame 201: ")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the memory of a process from /proc")
def test_a_pipe_is_not_held():
    frame = sequence([np.tile(GREY[1].astype("u2"), (4, 3))])
    with subprocess.Popen([BINARY, "find", "-", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        peaks = []
        for count in 10, 60:
            process.stdin.write(frame * count)
            process.stdin.flush()
            with open(f"/proc/{process.pid}/status") as status:
                peaks.append(1024 * int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]))
        assert json.loads(process.communicate()[0])["area"] == 155 * 118
    assert peaks[1] - peaks[0] < 10 * len(frame)


def test_zero_is_data_in_all_frames_if_any_has_nan(inrect):
    frames = np.zeros((3, 20, 30), "f4")
    frames[1, :4] = np.nan
    assert box(inrect("find", "-", "--axes", "zyx", stdin=npy(frames)).only) == (0, 4, 30, 16)


def test_holes_are_filled_in_each_frame(inrect):
    frames = np.ones((2, 10, 12), "u1")
    frames[0, :, 0] = frames[1, 5, 1] = 0
    assert inrect("find", "-", "--fill-holes", stdin=sequence(frames)).only["area"] == 110


def test_a_pixel_has_a_label_only_if_all_frames_agree(inrect):
    labels = np.zeros((2, 6, 10), "u1")
    labels[0, :, :6], labels[0, :, 6:], labels[1, :, :4], labels[1, :, 4:], labels[1, 0, 0] = 1, 2, 1, 2, 3
    run = inrect("find", "-", "--each-label", stdin=tiff(labels))
    assert [(found["label"], found["area"]) for found in run.results] == [(1, 20), (2, 24), (3, 0)]


def test_a_mask_has_one_frame_or_as_many_as_the_stack(inrect, tmp_path):
    (tmp_path / "one.pgm").write_bytes(sequence(GREY[1:2]))
    (tmp_path / "all.pgm").write_bytes(sequence(GREY))
    full = sequence(np.ones_like(GREY))
    assert box(inrect("find", "-", "--mask", "one.pgm", stdin=full).only) == (5, 0, 155, 118)
    assert box(inrect("find", "-", "--mask", "all.pgm", stdin=full).only) == BOX
    inrect("find", "-", "--mask", "all.pgm", stdin=full * 2).assert_refused("it has 6 frames, and the image has 12")


def placed(west):
    return {"extratags": [(33550, "d", 3, (10, 10, 0)), (33922, "d", 6, (0, 0, 0, west, 900, 0))]}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        *(
            (
                sequence([GREY[0], GREY[1], GREY[2, :9, :8], GREY[3]], kind),
                "frame 3 has 8×9 pixels, but frame 1 has 160",
            )
            for kind in ("PPM", "PNG", "JPEG")
        ),
        (pages((GREY[0], {}), (GREY[1].T, {})), "frame 2 has 120×160 pixels"),
        (pages((GREY[0], {}), (GREY[1].astype("u2"), {})), "frame 2 has 1 band of values up to 65535"),
        (pages((GREY[0], {}), (COLOUR[1], {})), "frame 2 has 3 bands"),
        (pages((GREY[0], {"extratags": [(42113, "s", 0, "7")]}), (GREY[1], {})), "frame 2 has no nodata value"),
        (pages((GREY[0], {}), (GREY[1], {"extratags": [(274, "H", 1, 3)]})), "frame 2: its orientation"),
        (pages((GREY[0], placed(0)), (GREY[1], placed(20))), "frame 2: its place on the map"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_first_frame_that_differs_is_named(inrect, data, words):
    inrect("find", "-", stdin=data).assert_refused(words)


def test_the_limit_refuses_frames_that_are_only_claimed(inrect):
    data = tiff(GREY, imagej=True, truncate=True).replace(b"images=6\nchannels=6", b"images=9999999999\n\n")
    inrect("find", "-", stdin=data).assert_refused("9999999999 frames of 160×120 pixels are above the limit")


def test_a_format_without_frames_is_refused(inrect, tmp_path):
    for output in "a.png", "a.jpg", "a.webp":
        inrect("crop", "-", "-o", output, stdin=tiff(GREY)).assert_refused("is written as TIFF")
    inrect("crop", "-", "-o", "a.pgm", "--angle", 5, stdin=sequence(GREY)).assert_refused("is written as TIFF")
    assert not list(tmp_path.iterdir())


def test_a_stack_stays_on_the_map(inrect, tmp_path):
    inrect("crop", "-", "-o", "a.tif", stdin=pages(*((frame, placed(100)) for frame in GREY)))
    with rasterio.open(f"GTIFF_DIR:6:{tmp_path / 'a.tif'}") as last:
        assert (last.transform.c, last.transform.f) == (150, 810)


HYPERSTACK = np.stack([GREY, np.zeros_like(GREY)], axis=1).reshape(2, 3, 2, 120, 160).astype("u2")
HYPERSTACK[:, :, 1, 50:70, 60:90] = 900
CUTS = [[], ["--angle", 3], ["--count", 2, "--size", "41x31"]]


def crops_of(inrect, tmp_path, data, options):
    """Yields each crop as an open TIFF, once its pixels have been checked."""
    (tmp_path / "a.tif").write_bytes(data)
    results = inrect("crop", "a.tif", "-o", "out/", *options).results
    assert len(results) == (2 if "--count" in options else 1) and (options or box(results[0]) == BOX)
    for found in results:
        with tifffile.TiffFile(tmp_path / found["output"]) as crop:
            pixels = crop.asarray()
            assert crop.series[0].axes == "TZCYX" and pixels.shape[:3] == (2, 3, 2) and pixels[:, :, 0].all()
            assert "--angle" in options or np.array_equal(pixels, HYPERSTACK[window(found)])
            yield crop


@pytest.mark.parametrize("options", CUTS, ids=str)
@pytest.mark.parametrize("truncate", [False, True])
def test_imagej_keeps_its_axes_and_calibration(inrect, tmp_path, options, truncate):
    calibration = {"spacing": 2.5, "unit": "um", "finterval": 0.1}
    metadata = {"axes": "TZCYX", "Labels": ["a"] * 12, **calibration}
    data = tiff(HYPERSTACK, imagej=True, resolution=(4, 4), metadata=metadata, truncate=truncate)
    for crop in crops_of(inrect, tmp_path, data, options):
        assert calibration.items() <= crop.imagej_metadata.items() and crop.pages[0].resolution == (4, 4)


def test_imagej_finds_frames_of_odd_length_without_gaps(inrect, tmp_path):
    found = inrect("crop", "-", "-o", "a.tif", "--size", "41x31", stdin=tiff(GREY, imagej=True)).only
    assert GREY[window(found)].tobytes() in (tmp_path / "a.tif").read_bytes()


@pytest.mark.parametrize("options", CUTS, ids=str)
def test_ome_keeps_its_axes_and_calibration_but_no_picture(inrect, tmp_path, options):
    metadata = {
        "axes": "TZCYX",
        "PhysicalSizeX": 0.25,
        "PhysicalSizeZ": 2.5,
        "Channel": {"Name": ["DAPI & co", "GFP"]},
        "Plane": {"DeltaT": list(range(12))},
        "Description": "iVBORw0KGgoAAAA",
    }
    for crop in crops_of(inrect, tmp_path, tiff(HYPERSTACK, ome=True, metadata=metadata), options):
        pixels = tifffile.xml2dict(crop.ome_metadata)["OME"]["Image"]["Pixels"]
        assert (pixels["PhysicalSizeX"], pixels["PhysicalSizeZ"], pixels["Plane"][11]["DeltaT"]) == (0.25, 2.5, 11)
        assert [channel["Name"] for channel in pixels["Channel"]] == ["DAPI & co", "GFP"]
        assert (pixels["SizeY"], pixels["SizeX"]) == crop.pages[0].shape and "iVBOR" not in crop.ome_metadata


def test_the_crop_of_one_file_of_an_ome_set_points_to_no_other(inrect, tmp_path):
    planes = "".join(
        f'<TiffData FirstC="{index}" PlaneCount="6"><UUID FileName="{name}.tif">urn:uuid:{name}</UUID></TiffData>'
        for index, name in enumerate("ab")
    )
    xml = (
        '<?xml version="1.0"?><OME UUID="urn:uuid:b"><Image ID="Image:0"><Pixels DimensionOrder="XYZCT" Type="uint8" '
        f'SizeX="160" SizeY="120" SizeZ="6" SizeC="2" SizeT="1"><Channel Name="A"/><Channel Name="B"/>{planes}'
        "</Pixels></Image></OME>"
    )
    assert (
        "links to other" in inrect("crop", "-", "-o", "c.tif", stdin=tiff(GREY, description=xml, metadata=None)).stderr
    )
    with tifffile.TiffFile(tmp_path / "c.tif") as crop:
        assert crop.series[0].axes == "ZYX" and np.array_equal(crop.asarray(), GREY[WINDOW])
        assert re.findall(r'Name="(.*?)"', crop.ome_metadata) == ["B"]


@pytest.mark.parametrize("options", CUTS[:2], ids=str)
def test_tifffile_keeps_its_shape(inrect, tmp_path, options):
    for crop in crops_of(inrect, tmp_path, tiff(HYPERSTACK, metadata={"axes": "TZCYX", "own": 1}), options):
        assert crop.shaped_metadata[0]["own"] == 1
    planar = tiff(np.moveaxis(COLOUR, 3, 1), photometric="rgb", planarconfig="separate", metadata={"axes": "TSYX"})
    inrect("crop", "-", "-o", "b.tif", *options, stdin=planar)
    with tifffile.TiffFile(tmp_path / "b.tif") as crop:
        assert crop.series[0].axes == ("TYXS" if options else "TSYX")
