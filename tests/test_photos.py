"""Clean edges, straightened crops and other formats, on pictures whose true mask is known."""

import io
import subprocess

import inrect as library
import numpy as np
import pytest
from conftest import BINARY
from photos import framed, photo, scanner_bed, with_shadow
from PIL import Image, ImageCms

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
FORMATS = {"png": "PNG", "jpg": "JPEG", "tif": "TIFF", "webp": "WEBP"}


def assert_clean(found, own, share=0.93):
    assert own[found["y"] :, found["x"] :][: found["height"], : found["width"]].all()
    assert found["area"] >= share * library.find(own).area


def difference(crop, original):
    """The least mean difference, over the places in the original that it could come from."""
    crop, original = np.asarray(crop, float), np.asarray(original, float)
    (height, width), spare = crop.shape[:2], np.subtract(original.shape[:2], crop.shape[:2]) + 1
    return min(abs(original[y : y + height, x : x + width] - crop).mean() for y, x in np.ndindex(*spare))


@pytest.mark.parametrize("quality", [70, 85, 95])
@pytest.mark.parametrize("kind", [1, 3, 8, 14, 20, "bars", "bar", "scallops"])
def test_no_border_stays_and_little_is_lost(kind, quality, inrect, tmp_path):
    for colour, flags in [((0, 0, 0), []), ((246, 240, 228), ["--background", "auto"])]:
        picture, own = framed(photo(quality, 900, 600), kind, colour)
        for name in "a.jpg", "a.webp":
            picture.save(tmp_path / name, quality=quality)
            assert_clean(inrect("crop", name, "--dry-run", *flags).only, own)


def test_dark_content_at_the_edge_gets_a_hint_and_the_hull_saves_it(inrect, tmp_path):
    picture, own = framed(with_shadow(photo(1)), 5)
    picture.save(tmp_path / "a.jpg", quality=85)
    assert "--convex" in inrect("crop", "a.jpg", "--dry-run").stderr
    run = inrect("crop", "a.jpg", "--dry-run", "--convex")
    assert_clean(run.only, own)
    assert not run.stderr
    with pytest.warns(library.InputWarning, match="convex"):
        library.crop(Image.open(tmp_path / "a.jpg"))
    found = library.find_crop(Image.open(tmp_path / "a.jpg"), convex=True)
    assert_clean(vars(found), own)
    assert library.crop(Image.open(tmp_path / "a.jpg"), convex=True).size == (found.width, found.height)


def test_a_flat_rim_suggests_auto_which_names_what_it_took(inrect, tmp_path):
    framed(photo(2), 6, (246, 240, 228))[0].save(tmp_path / "a.png")
    for flags in [], ["--background", "white"]:
        assert "--background auto" in inrect("crop", "a.png", "--dry-run", *flags).stderr
    assert "#F6F0E4 ±8" in inrect("crop", "a.png", "--dry-run", "--background", "auto").stderr


@pytest.mark.parametrize("flags", ["", "--convex", "--background auto", "--angle any", "--guard 9"])
def test_a_photo_without_a_border_loses_nothing(flags, inrect, tmp_path):
    for seed in range(4):
        photo(seed).save(tmp_path / "a.jpg")
        run = inrect("crop", "a.jpg", "-o", f"{seed}.png", *flags.split())
        assert Image.open(tmp_path / f"{seed}.png").size == (480, 320) and (
            not run.stderr or "no background" in run.stderr
        )


def test_each_photo_on_a_scanner_comes_out_upright(inrect, tmp_path):
    originals = [photo(seed) for seed in range(3)]
    scanner_bed(originals, [7, -12, 2]).save(tmp_path / "scan.jpg", quality=90)
    flags = ["--background", "auto", "--convex", "--angle", "any", "--each-part", "--min-size", "300x300"]
    run = inrect("crop", "scan.jpg", *flags, "-o", "photos/")
    assert [result["output"] for result in run.results] == [f"photos/scan-{number}.jpg" for number in (1, 2, 3)]
    options = {"background": "auto", "convex": True, "angle": "any", "each_part": True, "min_size": (300, 300)}
    in_python = library.crop(Image.open(tmp_path / "scan.jpg"), **options)
    for result, other in zip(run.results, in_python, strict=True):
        crop, original = Image.open(tmp_path / result["output"]), originals[int(result["center"][0] // 620)]
        assert crop.width * crop.height > 0.93 * 480 * 320
        assert difference(crop, original) < 2.5 and difference(other, original) < 2.5
    inrect("crop", "scan.jpg", *flags, "-o", "one.jpg").assert_refused("folder")


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "f4"])
@pytest.mark.parametrize("turn", [-38, 11, 70])
def test_straightening_is_exact_on_a_ramp_and_lets_no_border_in(dtype, turn):
    y, x = np.mgrid[:90, :90] - 44.5
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    along, across = x * cos + y * sin, y * cos - x * sin
    ramp = np.where((abs(along) < 30) & (abs(across) < 20), 120 + 2 * along, 0).round(4 if dtype == "f4" else 0)
    crop = library.crop(ramp.astype(dtype), angle=turn)
    assert crop.dtype == dtype and crop.min() > 58
    steps = np.diff((crop.T if turn > 45 else crop)[2:-2, 2:-2].astype(float))
    assert abs(abs(steps) - 2).max() < (1e-3 if dtype == "f4" else 1.1)


@pytest.mark.parametrize("target", FORMATS)
@pytest.mark.parametrize("source", FORMATS)
def test_any_format_becomes_any_other_with_its_profile_and_exif(source, target, inrect, tmp_path):
    exif = Image.Exif()
    exif[271], exif[274] = "Maker", 6
    exif[0x8769] = {0x9003: "2020:01:02 03:04:05"}
    original = photo(3)
    stored = framed(original, 4)[0].transpose(Image.ROTATE_90)
    fine = {"quality": 95} if source == "jpg" else {"lossless": True}
    stored.save(tmp_path / f"in.{source}", exif=exif.tobytes(), icc_profile=PROFILE, **fine)
    assert not inrect("crop", f"in.{source}", "--angle", "-4", "--guard", 2, "-o", f"out.{target}").stderr
    crop = Image.open(tmp_path / f"out.{target}")
    assert crop.format == FORMATS[target] and crop.info["icc_profile"] == PROFILE
    kept = crop.getexif()
    assert (kept[271], kept.get(274, 1), kept.get_ifd(0x8769)[0x9003]) == ("Maker", 1, "2020:01:02 03:04:05")
    assert crop.width > 465 and difference(crop.convert("RGB"), original) < 2.5


def test_depth_and_alpha_survive_where_they_can_and_are_missed_where_not(inrect, tmp_path):
    deep = np.random.default_rng(0).integers(300, 65536, (20, 30)).astype(np.uint16)
    Image.fromarray(np.pad(deep, 3)).save(tmp_path / "deep.png")
    assert not inrect("crop", "deep.png", "-o", "deep.tif").stderr
    assert not inrect("crop", "deep.tif", "-o", "again.png").stderr
    assert np.array_equal(Image.open(tmp_path / "again.png"), deep)
    assert "depth" in inrect("crop", "deep.png", "-o", "deep.webp").stderr
    assert np.array_equal(Image.open(tmp_path / "deep.webp").convert("L"), (deep / 257).round())
    glass = photo(0).convert("RGBA")
    glass.putalpha(128)
    glass.save(tmp_path / "glass.png")
    assert "transparency" in inrect("crop", "glass.png", "-o", "glass.jpg").stderr
    for flags in ["-o", "glass.tif"], ["-o", "glass.webp"], ["-o", "lossy.webp", "--quality", 80]:
        assert np.all(
            np.asarray(Image.open(tmp_path / inrect("crop", "glass.png", *flags).only["output"]))[..., 3] == 128
        )
    np.save(tmp_path / "heights.npy", np.asfortranarray(deep / 7 - 50))
    assert "values" in inrect("crop", "heights.npy", "-o", "heights.png").stderr
    assert np.corrcoef(np.ravel(Image.open(tmp_path / "heights.png")), deep.ravel())[0, 1] > 0.9999


def test_quality_and_standard_output(inrect, tmp_path):
    photo(0).quantize(16).save(tmp_path / "a.png")
    for name in "jpeg", "webp":
        command = [BINARY, "crop", "a.png", "-o", "-", "--output-format", name, "--quality"]
        low, high = (subprocess.run([*command, quality], capture_output=True, cwd=tmp_path) for quality in ("30", "95"))
        assert len(low.stdout) < len(high.stdout) and b"480" in high.stderr
        assert difference(Image.open(io.BytesIO(high.stdout)), Image.open(tmp_path / "a.png").convert("RGB")) < 4
    inrect("crop", "a.png", "-o", "b.png", "--quality", 80).assert_refused("--quality")
    inrect("crop", "a.png", "-o", "b.bmp").assert_refused("PNG, JPEG, TIFF or WebP")


def test_the_plots_show_the_picture_and_a_white_square(inrect, tmp_path):
    Image.new("RGB", (90, 60), (10, 200, 30)).save(tmp_path / "a.png")
    inrect("crop", "a.png", "--dry-run", "--plot", "crop.png")
    assert Image.open(tmp_path / "crop.png").getpixel((400, 300)) == (10, 200, 30)
    inrect("flip", "-", "--plot", "flip.png", stdin=b"BBW\nWWW\n")
    board = Image.open(tmp_path / "flip.png")
    assert board.getpixel((60, 60)) == board.getpixel((140, 140)) == (255, 255, 255) != board.getpixel((220, 60))


def test_a_sky_is_no_bar():
    sky = np.linspace(230, 60, 300).astype(np.uint8)[:, None].repeat(400, axis=1)
    with pytest.warns(library.InputWarning, match="no flat colour forms a border"):
        assert library.crop(sky, background="auto").shape == sky.shape


def test_a_hull_that_swallows_the_bed_and_lost_inks_get_a_word(inrect, tmp_path):
    bed = np.full((600, 800), 245, np.uint8)
    bed[100:130, 100:700], bed[100:500, 100:130] = 120, 120
    Image.fromarray(bed).save(tmp_path / "bed.png")
    assert "twice" in inrect("crop", "bed.png", "--dry-run", "--background", 245, "--convex").stderr
    photo(0).convert("CMYK").save(tmp_path / "inks.jpg")
    assert "inks" in inrect("crop", "inks.jpg", "-o", "inks.png").stderr
