"""`crop --lossless` keeps a JPEG's coefficients, and takes the best rectangle that starts on a block.

Pillow's decoder is the reference everywhere. Where jpegtran is installed, as it is in CI, crops must equal its own too.
"""

import os
import shutil
import subprocess

import numpy as np
import pytest
import rasterio
from conftest import BINARY
from photos import framed, photo
from PIL import Image, ImageOps
from test_crop_jpeg import FILES, coding, opened
from test_crop_previews import MAKE, PIXELS, PREVIEW, PROFILE, exif_with_thumbnail, segment
from test_images import oriented, saved

needs_jpegtran = pytest.mark.skipif(
    not shutil.which("jpegtran") and "CI" not in os.environ, reason="libjpeg-turbo's programs are not installed"
)

# Neither side is a multiple of any block.
PHOTO = photo(5, 203, 141)
SAMPLINGS = {"4:4:4": 0, "4:2:2": 1, "4:2:0": 2}


def block_of(image):
    """Returns the width and the height of a JPEG's blocks."""
    return [8 * max(layer[axis] for layer in image.layer) if image.layers > 1 else 8 for axis in (1, 2)]


def box_of(result):
    return result["x"], result["y"], result["x"] + result["width"], result["y"] + result["height"]


def shown(data):
    return ImageOps.exif_transpose(opened(data))


def assert_is_cut_from(crop, original, result):
    """Subsampled colours are interpolated from their neighbours, so the crop's outermost pixels may differ."""
    assert coding(opened(crop))[:2] == coding(opened(original))[:2]
    pixels, wanted = np.asarray(shown(crop)), np.asarray(shown(original).crop(box_of(result)))
    inner = np.s_[:, :] if block_of(opened(original)) == [8, 8] else np.s_[1:-1, 1:-1]
    assert pixels.shape == wanted.shape and np.array_equal(pixels[inner], wanted[inner])


def assert_equals_jpegtrans(crop, original, result):
    window = "{width}x{height}+{x}+{y}".format(**result)
    wanted = subprocess.run(["jpegtran", "-crop", window], input=original, capture_output=True, check=True).stdout
    assert np.array_equal(opened(crop), opened(wanted))


def stored_corners(size, orientation, block):
    """Returns, for each displayed pixel, whether it is the first of a stored block, and which corner of it that is."""
    y, x = np.mgrid[: size[1], : size[0]]
    marks = Image.fromarray(np.uint8((x % block[0] == 0) & (y % block[1] == 0)) + np.uint8(x + y == 0))
    marks.info["exif"] = oriented(orientation).tobytes()
    marks = np.asarray(ImageOps.exif_transpose(marks))
    return marks > 0, np.argwhere(marks == 2)[0] > 0


def largest_area(inside, starts, is_flipped, fits=lambda width, height: True):
    """Tries every rectangle whose first stored pixel is one of `starts`."""
    axes = tuple(np.flatnonzero(is_flipped))
    inside, best = np.flip(inside, axes), 0
    for top, left in np.argwhere(np.flip(starts, axes)):
        is_free = np.logical_and.accumulate(np.logical_and.accumulate(inside[top:, left:], 0), 1)
        heights, widths = 1 + np.indices(is_free.shape)
        best = max(best, (widths * heights * (is_free & fits(widths, heights))).max())
    return best


@pytest.fixture
def crop(inrect, tmp_path):
    """Returns a function that cuts a JPEG from standard input, and gives the crop's bytes and the result."""

    def run(data, *options):
        result = inrect("crop", "-", "--lossless", "-o", "out.jpg", "--overwrite", *options, stdin=data).only
        return (tmp_path / "out.jpg").read_bytes(), result

    return run


@pytest.fixture
def masked(tmp_path):
    """Returns a function that writes a mask with a slanted edge on each side, and gives its pixels and options."""

    def write(size):
        y, x = np.mgrid[: size[1], : size[0]]
        inside = (x > 3 + y // 9) & (y > 5 + x // 13) & (x < size[0] - 2 - y // 7) & (y < size[1] - 9 + x // 40)
        Image.fromarray(inside).save(tmp_path / "mask.png")
        return inside, ["--mask", "mask.png", "--guard", 0]

    return write


@pytest.mark.parametrize("name", FILES)
def test_a_crop_has_the_pixels_of_its_input(crop, name):
    data, result = crop(FILES[name], "--margin", 3)
    before, after = opened(FILES[name]), opened(data)
    assert box_of(result) == (*block_of(before), before.width - 3, before.height - 3)
    assert after.info.get("progressive") == before.info.get("progressive") and len(data) < len(FILES[name])
    assert_is_cut_from(data, FILES[name], result)


@needs_jpegtran
@pytest.mark.parametrize("options", [["--margin", 3], ["--size", "1x1"], ["--size", "17x33"]])
@pytest.mark.parametrize("name", FILES)
def test_a_crop_equals_jpegtrans(crop, name, options):
    data, result = crop(FILES[name], *options)
    assert_equals_jpegtrans(data, FILES[name], result)


@needs_jpegtran
@pytest.mark.parametrize("sampling", ["1x1", "2x1", "1x2", "2x2", "4x1", "1x4", "4x2", "2x2,2x1,1x2", "2x1,2x1,2x1"])
@pytest.mark.parametrize("flags", [[], ["-progressive"], ["-restart", "3B"], ["-grayscale"]])
def test_every_sampling_is_cut_up_to_its_partial_blocks(crop, tmp_path, sampling, flags):
    command = ["cjpeg", *flags, "-sample", sampling]
    original = subprocess.run(command, input=saved(PHOTO, "PPM"), capture_output=True, check=True).stdout
    Image.fromarray(np.pad(np.ones((140, 202), bool), ((1, 0), (1, 0)))).save(tmp_path / "mask.png")
    data, result = crop(original, "--mask", "mask.png", "--guard", 0)
    assert box_of(result) == (*block_of(opened(original)), *PHOTO.size)
    assert_equals_jpegtrans(data, original, result)


def test_our_own_jpeg_with_a_scan_for_each_component_is_cut(crop, inrect, tmp_path):
    assert inrect("crop", "-", "--margin", 1, "-o", "own.jpg", stdin=FILES["4:2:0"]).status == 0
    original = (tmp_path / "own.jpg").read_bytes()
    data, result = crop(original, "--margin", 3)
    assert_is_cut_from(data, original, result)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_best_rectangle_starts_on_a_stored_block(crop, inrect, masked, orientation):
    original = saved(PHOTO, "JPEG", subsampling=SAMPLINGS["4:2:2"], exif=oriented(orientation))
    inside, options = masked(shown(original).size)
    data, result = crop(original, *options)
    assert result["area"] == largest_area(inside, *stored_corners(PHOTO.size, orientation, (16, 8)))
    assert opened(data).getexif()[274] == orientation
    assert_is_cut_from(data, original, result)
    assert box_of(inrect("crop", "-", "--lossless", "--dry-run", *options, stdin=original).only) == box_of(result)


@pytest.mark.parametrize("orientation", [1, 7])
@pytest.mark.parametrize(
    ("options", "fits"),
    [
        (["--square"], lambda width, height: width == height),
        (["--max-size", "50x70"], lambda width, height: (width <= 50) & (height <= 70)),
        (["--multiple-of", 10], lambda width, height: (width % 10 == 0) & (height % 10 == 0)),
    ],
)
def test_the_rectangle_is_the_best_with_other_options_too(crop, masked, orientation, options, fits):
    original = saved(PHOTO, "JPEG", exif=oriented(orientation))
    inside, mask_options = masked(shown(original).size)
    data, result = crop(original, *mask_options, *options)
    assert result["area"] == largest_area(inside, *stored_corners(PHOTO.size, orientation, (16, 16)), fits)
    assert_is_cut_from(data, original, result)


@pytest.mark.parametrize("options", [[], ["--aspect", "16:9"], ["--near", "30,200"], ["--convex"]])
def test_a_black_border_is_cut(crop, options):
    picture, own = framed(photo(1), 4)
    original = saved(picture, "JPEG", quality=90)
    data, result = crop(original, *options)
    left, top, right, bottom = box_of(result)
    assert own[top:bottom, left:right].all() and result["area"] > 0.6 * own.sum()
    assert_is_cut_from(data, original, result)


@pytest.mark.parametrize("options", [["--count", 2], ["--each-part"], ["--ties", "--size", "66x100"]])
def test_each_of_several_crops_is_lossless(inrect, tmp_path, options):
    inside = np.zeros(PHOTO.size[::-1], bool)
    inside[5:130, 9:90] = inside[21:139, 101:199] = True
    Image.fromarray(inside).save(tmp_path / "mask.png")
    PHOTO.save(tmp_path / "a.jpg", exif=oriented(3))
    run = inrect("crop", "a.jpg", "--lossless", "--mask", "mask.png", *options, "-o", "out")
    assert run.status == 0 and len(run.results) == 2
    for result in run.results:
        assert_is_cut_from((tmp_path / result["output"]).read_bytes(), (tmp_path / "a.jpg").read_bytes(), result)


@pytest.mark.parametrize(
    ("options", "corners"), [([], [(8, 8), (16, 8), (8, 16)]), (["--common"], [(16, 16), (16, 16), (16, 16)])]
)
def test_images_have_their_own_blocks_or_share_the_common_ones(inrect, tmp_path, options, corners):
    PHOTO.save(tmp_path / "a.jpg", subsampling=SAMPLINGS["4:4:4"])
    PHOTO.save(tmp_path / "b.jpg", subsampling=SAMPLINGS["4:2:2"])
    PHOTO.transpose(Image.TRANSPOSE).save(tmp_path / "c.jpg", subsampling=SAMPLINGS["4:2:2"], exif=oriented(5))
    run = inrect("crop", ".", "--lossless", "--margin", 3, *options, "-o", "out")
    assert run.status == 0 and [(result["x"], result["y"]) for result in run.results] == corners
    for result in run.results:
        assert_is_cut_from(*((tmp_path / result[key]).read_bytes() for key in ("output", "source")), result)


def test_images_whose_blocks_start_at_other_corners_have_no_common_crop(inrect, tmp_path):
    PHOTO.save(tmp_path / "a.jpg")
    PHOTO.save(tmp_path / "b.jpg", exif=oriented(3))
    inrect("crop", ".", "--lossless", "--common", "--margin", 3, "-o", "out").assert_refused("EXIF orientation")
    assert not (tmp_path / "out").exists()


def place_on_map(path, column, **options):
    PHOTO.save(path, **options)
    path.with_suffix(".jgw").write_text(f"2\n0\n0\n-2\n{1001 + 2 * column}\n4999\n")
    path.with_suffix(".prj").write_text(rasterio.CRS.from_epsg(32633).to_wkt())


def test_a_common_crop_on_a_map_lies_on_the_blocks_of_each_image(inrect, tmp_path):
    place_on_map(tmp_path / "a.jpg", 0, subsampling=SAMPLINGS["4:4:4"])
    place_on_map(tmp_path / "b.jpg", 24, subsampling=SAMPLINGS["4:2:0"])
    place_on_map(tmp_path / "c.jpg", 4)
    run = inrect("crop", "a.jpg", "b.jpg", "--lossless", "--common", "--margin", 1, "-o", "out")
    assert [(result["x"], result["y"]) for result in run.results] == [(40, 16), (16, 16)]
    for result in run.results:
        assert_is_cut_from(*((tmp_path / result[key]).read_bytes() for key in ("output", "source")), result)
        with rasterio.open(tmp_path / result["output"]) as file:
            assert (file.crs, file.transform.c, file.transform.f) == ("EPSG:32633", 1080, 4968)
    inrect("crop", "a.jpg", "c.jpg", "--lossless", "--common", "--dry-run").assert_refused("do not line up")


@pytest.mark.parametrize("orientation", [1, 7])
def test_an_uncut_image_keeps_its_coded_data(crop, orientation):
    original = saved(PHOTO, "JPEG", exif=oriented(orientation), restart_marker_rows=1)
    data, result = crop(original + PIXELS)
    assert result["area"] == PHOTO.width * PHOTO.height and data.endswith(original[original.index(b"\xff\xdb") :])


def test_metadata_is_filtered_as_for_any_crop(inrect, tmp_path):
    plain = saved(PHOTO, "JPEG", icc_profile=PROFILE, dpi=(300, 200), comment="A caption")
    previews = segment(0xE1, exif_with_thumbnail()) + segment(0xE0, b"JFXX\0\x10" + PREVIEW) + segment(0xE5, PIXELS)
    (tmp_path / "a.jpg").write_bytes(plain[:20] + previews + plain[20:] + PREVIEW)
    heads = []
    for options in [], ["--lossless"]:
        run = inrect("crop", "a.jpg", "--size", "64x48", *options, "-o", "out.jpg", "--overwrite")
        data = (tmp_path / "out.jpg").read_bytes()
        heads.append((data[: data.index(b"\xff\xdb")], run.stderr))
    assert heads[0] == heads[1] and "loses" in run.stderr
    assert PIXELS[:16] not in data and data.count(b"\xff\xd8") == 1 and data.endswith(b"\xff\xd9")
    info = opened(data).info
    assert (info["icc_profile"], info["dpi"], info["comment"]) == (PROFILE, (300, 200), b"A caption")
    assert opened(data).getexif()[MAKE] == "Maker"


def test_a_crop_goes_from_pipe_to_pipe(crop):
    command = [BINARY, "crop", "-", "--lossless", "--margin", "3", "-o", "-"]
    piped = subprocess.run(command, input=FILES["4:2:0"], capture_output=True, check=True).stdout
    assert piped == crop(FILES["4:2:0"], "--margin", 3)[0]


def test_every_frame_of_a_stack_is_cut(crop, inrect):
    frames = [saved(photo(seed), "JPEG", quality=70 + seed, progressive=seed == 1) for seed in range(3)]
    data, result = crop(b"".join(frames), "--margin", 3)
    for cut, frame in zip(data.split(b"\xff\xd8")[1:], frames, strict=True):
        assert_is_cut_from(b"\xff\xd8" + cut, frame, result)
    dry_run = inrect("crop", "-", "--lossless", "--margin", 3, "--dry-run", stdin=b"".join(frames))
    assert box_of(dry_run.only) == box_of(result)


def test_frames_with_other_blocks_are_cut_only_one_at_a_time(crop, inrect):
    frames = [saved(photo(seed), "JPEG", subsampling=seed) for seed in (2, 0)]
    inrect("crop", "-", "--lossless", "--dry-run", stdin=b"".join(frames)).assert_refused("frame 2 has other blocks")
    data, result = crop(b"".join(frames), "--margin", 3, "--page", 2)
    assert (result["x"], result["y"]) == (8, 8)
    assert_is_cut_from(data, frames[1], result)


def with_harmless_faults(data):
    scan = data.index(b"\xff\xda")
    tables = data.index(b"\xff\xc4")
    return {
        "stray bytes between the headers": data[:scan] + b"xy" + data[scan:],
        "a padded scan": data[:-2] + bytes(40) + data[-2:],
        "the implied Huffman tables of a video": data[:tables] + b"\xff\xe0\0\7AVI1\0" + data[scan:],
    }


@pytest.mark.parametrize("fault", with_harmless_faults(FILES["4:4:4"]))
def test_harmless_faults_change_nothing(crop, fault):
    data, result = crop(with_harmless_faults(FILES["4:4:4"])[fault], "--margin", 3)
    assert_is_cut_from(data, FILES["4:4:4"], result)


@pytest.mark.parametrize("name", ["4:2:0", "4:2:2", "progressive"])
def test_a_file_that_lacks_some_of_its_data_is_refused(inrect, tmp_path, name):
    data = FILES[name]
    for damaged in data[: len(data) // 2], data[:-2], data[:-60] + data[-2:], data[:3000] + data[4000:]:
        run = inrect("crop", "-", "--lossless", "--margin", 3, "-o", "out.jpg", stdin=damaged)
        assert run.status == 2 and ("cut off" in run.stderr or "the JPEG cannot be" in run.stderr), run.stderr
        assert not any(tmp_path.iterdir())


def test_an_error_of_libjpeg_fails_only_its_own_file(inrect, tmp_path):
    Image.new("L", (65500, 8), 100).save(tmp_path / "a.jpg")
    data = (tmp_path / "a.jpg").read_bytes()
    # libjpeg takes sides of up to 65,500 pixels. The same blocks hold four more.
    (tmp_path / "a.jpg").write_bytes(data.replace((65500).to_bytes(2, "big"), (65504).to_bytes(2, "big"), 1))
    PHOTO.save(tmp_path / "b.jpg")
    run = inrect("crop", ".", "--lossless", "--max-size", "20x20", "-o", "out")
    run.assert_refused("a.jpg: the JPEG cannot be cut without decoding: Maximum supported image dimension is 65500")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b.jpg"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["a.png", "-o", "out.jpg"], "cuts only JPEG"),
        (["a.png", "--dry-run"], "cuts only JPEG"),
        (["a.jpg", "-o", "out.png"], "writes only JPEG"),
        (["a.jpg", "--output-format", "webp", "-o", "out/"], "--output-format"),
        (["a.jpg", "--quality", 90, "-o", "out.jpg"], "--quality"),
        (["a.jpg", "--angle", "any", "--dry-run"], "--angle"),
        (["a.jpg", "--angle", 90, "-o", "out.jpg"], "--angle"),
    ],
)
def test_what_needs_encoding_is_refused_by_name(inrect, tmp_path, arguments, named):
    PHOTO.save(tmp_path / "a.jpg")
    PHOTO.save(tmp_path / "a.png")
    run = inrect("crop", "--lossless", *arguments)
    run.assert_refused(named)
    assert "--lossless" in run.stderr and len(list(tmp_path.iterdir())) == 2
