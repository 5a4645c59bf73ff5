"""The crop of a stack loses the border of every frame, and keeps the black that belongs to the picture."""

import re
import shutil
import subprocess

import inrect as library
import numpy as np
import pytest
from conftest import ROOT
from photos import photo
from PIL import Image
from test_docs import run_example
from test_stacks import BOX, COLOUR, GREY, PICTURE, SHIFTS, box, dry_run, sequence, shifted, tiff, window


@pytest.mark.parametrize("kind", ["PPM", "JPEG"])
def test_a_fade_changes_nothing(inrect, kind):
    ramp = (PICTURE * np.linspace(0.1, 1, 160)[:, None]).astype("u1")
    fade = [(shifted(ramp, 2, 2) * level).astype("u1") for level in (0.5, 0.2, 0.05, 0.02, 0.01, 0)]
    lit = [shifted(ramp, *shift) for shift in SHIFTS]
    expected = box(dry_run(inrect, sequence(lit, kind)))
    for frames in lit + fade, fade[::-1] + lit:
        assert np.allclose(box(dry_run(inrect, sequence(frames, kind))), expected, atol=0 if kind == "PPM" else 3)
    without_border = [(ramp * level).astype("u1") for level in (1, 0.5, 0.2, 0.05, 0.02, 0.01, 0)]
    assert box(dry_run(inrect, sequence(without_border, kind))) == (0, 0, 160, 120)


def test_a_black_frame_empties_a_mask_and_is_named(inrect):
    data = sequence([*GREY[:2], GREY[0] * 0, *GREY[2:]])
    assert box(dry_run(inrect, data)) == BOX
    for command in ["find"], ["crop", "--dry-run", "--background", "black"]:
        run = inrect(*command, "-", stdin=data)
        assert run.status == 1 and "with frame 3, no pixel" in run.stderr


def test_shadows_that_pass_along_fixed_bars_are_kept(inrect):
    frames = np.repeat(GREY[:1], 12, axis=0)
    frames[:, :15] = frames[:, 105:] = 0
    for index, frame in enumerate(frames):
        frame[15:70, 12 * index + 5 : 12 * index + 20] = 0
    assert box(dry_run(inrect, sequence(frames))) == (0, 15, 160, 90)


@pytest.mark.parametrize("kind", ["PPM", "JPEG"])
@pytest.mark.parametrize("motion", ["shift", "tremble", "rotate", "wave"])
def test_a_moving_border_is_cut_completely(inrect, kind, motion):
    rng, (y, x) = np.random.default_rng(2), np.mgrid[:120, :160]

    def own_pixels():
        if motion == "wave":
            return abs(y - 60) < 50 + 6 * np.sin(x / 14 + rng.uniform(0, 6))
        reach, angle = 2 if motion == "tremble" else 8, rng.uniform(-4, 4) * (motion == "rotate")
        shift = rng.integers(-reach, reach + 1, 2).tolist()
        return np.asarray(Image.new("1", (160, 120), 1).rotate(angle, translate=shift))

    masks = np.stack([own_pixels() for _ in range(8)])
    found = dry_run(inrect, sequence(PICTURE * masks[..., None], kind, quality=85))
    assert masks[window(found)].all()
    assert found["area"] >= library.find(masks.all(axis=0)).area * (1 if kind == "PPM" else 0.8)


@pytest.mark.parametrize("angle", [0.8, -1.2])
def test_the_wedges_of_a_slight_rotation_are_cut_after_compression(inrect, angle):
    def rotated(pixels, angle):
        padded = Image.fromarray(np.pad(pixels, [(8, 8), (8, 8), (0, 0)]))
        return np.asarray(padded.rotate(angle, Image.BILINEAR))[8:-8, 8:-8]

    picture = PICTURE // 2 + 90
    found = dry_run(inrect, sequence([picture, rotated(picture, angle), picture], "JPEG", quality=85))
    assert rotated(picture * 0 + 255, angle)[window(found)[1:]].min() == 255 and found["area"] >= 150 * 110
    assert uncut(inrect, sequence([picture] * 3, "JPEG", quality=85))


@pytest.mark.parametrize("frames", [1, 3])
def test_the_sky_around_stars_is_no_border(inrect, frames):
    rng, (y, x) = np.random.default_rng(3), np.mgrid[:120, :160]
    stars = sum(np.exp(-((x - a) ** 2 + (y - b) ** 2) / 2) for a, b in rng.uniform(0, [160, 120], (30, 2)))
    sky = np.dstack([(stars.clip(0, 1) * 255).astype("u1")] * 3)
    assert uncut(inrect, sequence([sky] * frames, "JPEG", quality=85))


@pytest.mark.parametrize("ground, inside", [(0, 1), (0, 2), (2, 1), (255, 254)])
@pytest.mark.parametrize("frames", [1, 3])
def test_an_automatic_background_spares_the_next_value_of_a_mask(inrect, ground, inside, frames):
    mask = np.pad(np.full((30, 40), inside, "u1"), 5, constant_values=ground)
    assert box(inrect("find", "-", "--background", "auto", stdin=sequence([mask] * frames)).only) == (5, 5, 40, 30)


def test_an_automatic_background_takes_sparse_noise_along(inrect):
    scan = np.where(np.random.default_rng(1).random((120, 160)) < 0.04, 252, 255).astype("u1")
    scan[30:90, 40:120] = 90
    assert box(inrect("find", "-", "--background", "auto", "--each-part", stdin=sequence([scan])).only)[2:] == (80, 60)


def test_many_small_prints_are_no_stars(inrect):
    sheet = np.tile(np.pad(np.full((30, 30), 200, "u1"), 60), (3, 4))
    assert len(inrect("crop", "-", "--dry-run", "--each-part", stdin=sequence([sheet])).results) == 12


def test_a_pan_over_tilted_tiles_has_no_wedges(inrect):
    y, x = np.mgrid[:200, :400]
    floor = np.where(((x + y * 0.09) % 16 < 2) | ((y - x * 0.09) % 16 < 2), 60, 200).astype("u1")
    assert uncut(inrect, sequence([floor[step // 3 :, step:][:120, :160] for step in range(150)]))


def test_the_corners_around_a_lossy_disc_are_never_kept(inrect):
    y, x = np.mgrid[:240, :240]
    disc = (np.hypot(x - 119.5, y - 119.5) < 120)[..., None]
    frames = [np.roll(np.tile(PICTURE, (2, 2, 1)), 9 * step, 1)[:, :240] * disc for step in range(8)]
    run = inrect("crop", "-", "--dry-run", stdin=sequence(frames, "JPEG", quality=75))
    assert "may be a border" in run.stderr or disc[window(run.only)[1:]].all()


def test_a_vignette_is_no_border(inrect):
    y, x = np.mgrid[:360, :480]
    light = (1.2 - np.hypot(x - 240, y - 180) / 220).clip(0, 1) ** 2
    frames = [(light * level).astype("u1") for level in (150, 160, 170)]
    run = inrect("crop", "-", "--dry-run", stdin=sequence(frames))
    assert "may be a border" in run.stderr or box(run.only) == (0, 0, 480, 360)


def test_a_sliver_beside_the_dark_ground_of_a_microscope_is_cut(inrect):
    frames = np.full((2, 120, 160), 100, "u2")
    frames[:, 30:90, 40:120] = 9000
    frames[1, :10] = frames[1, :19, -1] = 0
    assert box(dry_run(inrect, tiff(frames))) == (0, 10, 159, 110)


def test_an_automatic_background_is_chosen_once(inrect):
    frames = [PICTURE * 0, *(shifted(PICTURE, *shift, (250, 250, 250)) for shift in SHIFTS), shifted(PICTURE, 30, 0)]
    assert box(dry_run(inrect, sequence(frames), "--background", "auto")) == BOX
    frames = np.full((3, 40, 60), 255, "u1")
    frames[:, 5:35, 10:50], frames[0], frames[0, 5:35, 10:20] = 90, 90, 255
    assert box(inrect("find", "-", "--background", "auto", stdin=sequence(frames)).only) == (20, 5, 30, 30)


def uncut(inrect, data):
    run = inrect("crop", "-", "--dry-run", stdin=data)
    return box(run.only) == (0, 0, 160, 120)


def cells(seed, peak):
    """Bright spots on a ground of 0."""
    rng, (y, x) = np.random.default_rng(seed), np.mgrid[:120, :160]
    return peak * sum(np.exp(-((x - a) ** 2 + (y - b) ** 2) / 60) for a, b in rng.uniform(0, (160, 120), (14, 2)))


def warped(seed, reach):
    """The pixels that an elastic registration leaves of a frame."""
    rng, (y, x) = np.random.default_rng(seed), np.mgrid[:120, :160]
    x, y = (own + reach * np.sin(other / 45 + rng.uniform(0, 6)) for own, other in ((x, y), (y, x)))
    return (x >= 0) & (x < 160) & (y >= 0) & (y < 120)


SHIFTED = GREY > 0
WARPED = np.stack([warped(0, 0), *(warped(seed, 7) for seed in range(5))])
# Each is the type, the peak of the cells, and the level of the ground with its noise.
GROUNDS = [
    ("f4", 4000, 100, 3),
    ("f4", 0.06, 0.0015, 0.00005),
    ("f4", 900, 0, 3),
    ("u2", 2000, 10, 1),
    ("u1", 90, 4, 0.5),
]


@pytest.mark.parametrize("masks", [SHIFTED, WARPED], ids=["shifted", "warped"])
@pytest.mark.parametrize(("kind", "peak", "ground", "noise"), GROUNDS)
def test_zeros_beside_a_dark_ground_are_cut(inrect, masks, kind, peak, ground, noise):
    frames = cells(1, peak) + np.random.default_rng(1).normal(ground, noise, masks.shape)
    found = dry_run(inrect, tiff((frames * masks).astype(kind)))
    assert masks[window(found)].all() and found["area"] == library.find(masks.all(axis=0)).area


def test_counted_photons_have_zeros_of_their_own(inrect):
    frames = np.random.default_rng(1).poisson(cells(1, 90) + 2, SHIFTED.shape).astype("u2")
    assert box(dry_run(inrect, tiff(frames * SHIFTED))) == BOX


@pytest.mark.parametrize("ground", [0, 0.5, 2, 9])
def test_fluorescence_without_a_border_is_uncut(inrect, ground):
    frames = np.random.default_rng(2).poisson(cells(2, 90) + ground, (40, 120, 160))
    assert uncut(inrect, tiff(frames.astype("u2")))


def test_masked_cells_are_uncut(inrect):
    frames = np.stack([cells(seed, 900) for seed in range(10)])
    assert uncut(inrect, tiff(np.where(frames > 200, frames, 0).astype("u2")))


def test_a_black_corner_of_a_night_scene_is_kept_with_a_note(inrect):
    (y, x), frames = np.mgrid[:120, :160], np.repeat(GREY[:1], 6, axis=0)
    frames[:, 50:60, 70:80] = frames[3, x + y < 35] = 0
    run = inrect("crop", "-", "--dry-run", stdin=tiff(frames))
    assert box(run.only) == (0, 0, 160, 120) and "--background black" in run.stderr


@pytest.mark.parametrize("seed", range(4))
def test_one_warped_frame_among_many_counts(inrect, seed):
    own = warped(seed, 12)
    found = dry_run(inrect, sequence([*[PICTURE] * 11, PICTURE * own[..., None]]))
    assert own[window(found)].all() and found["area"] == library.find(own).area


def test_a_wide_round_outline_is_refused(inrect):
    y, x = np.mgrid[:120, :160]
    disc = np.hypot(x - 80, y - 60) < 62
    data = tiff(np.stack([GREY[0], GREY[0] * disc, GREY[0]]))
    inrect("crop", "-", "--dry-run", stdin=data).assert_refused("frame 2 has an outline")
    assert dry_run(inrect, data, "--background", "black")["area"] == library.find(disc).area


@pytest.mark.parametrize("bars", [0, 44])
def test_a_title_or_a_wipe_is_refused(inrect, bars):
    frames = np.repeat(GREY[:1], 8, axis=0)
    frames[..., :bars] = frames[..., 160 - bars :] = 0
    assert box(dry_run(inrect, sequence(frames))) == (bars, 0, 160 - 2 * bars, 120)
    title, wipe = frames.copy(), frames.copy()
    title[0, :45] = title[0, 75:] = wipe[6, :, :70] = wipe[7, :, :100] = 0
    for stack, number in (title, 1), (wipe, 8):
        run = inrect("crop", "-", "--dry-run", stdin=sequence(stack))
        run.assert_refused(f"over half of frame {number} ")
        assert "--background black" in run.stderr


def test_a_guard_takes_the_rim_that_interpolation_darkens(inrect):
    frames = np.repeat(GREY[:1], 2, axis=0)
    frames[1, :, :3], frames[1, :, 3] = 0, frames[1, :, 3] // 2
    for options in [], ["--page", 2]:
        assert box(dry_run(inrect, tiff(frames), *options)) == (3, 0, 157, 120)
        assert box(dry_run(inrect, tiff(frames), "--guard", 1, *options)) == (4, 0, 156, 120)


@pytest.mark.parametrize("kind", ["PPM", "JPEG"])
def test_a_border_that_fades_is_cut_through_its_fade(inrect, kind):
    y, x = np.mgrid[:120, :160]
    # The top never gets as far as black.
    gains = np.stack([np.minimum(x - left, y - top).clip(0, 10) / 10 for left, top in ((-10, -10), (9, -4), (5, -7))])
    found = dry_run(inrect, sequence((PICTURE * gains[..., None]).astype("u1"), kind))
    assert gains[window(found)].min() == 1 and found["width"] >= 120 and found["height"] >= 90


def test_ringing_beside_a_dark_picture_is_cut(inrect):
    dark = (PICTURE * np.linspace(0.1, 1.1, 160)[:, None]).astype("u1")
    masks = np.stack([Image.new("1", (160, 120), 1).rotate(angle, translate=(7, 0)) for angle in (-2, 0, 3)])
    found = dry_run(inrect, sequence([dark, *(dark * masks[..., None])], "JPEG"))
    assert masks[window(found)].all() and found["area"] >= 0.8 * library.find(masks.all(axis=0)).area


def ffmpeg(folder, arguments, data=None):
    command = ["ffmpeg", "-v", "error", "-y", *arguments.split()]
    return subprocess.run(command, input=data, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def crop_by_the_recipe(folder):
    """Crops stabilised.mp4 to cropped.mp4, and returns the filter that did it."""
    recipe = (ROOT / "docs" / "recipes.md").read_text().split("## Cut the border off a video")[1]
    return run_example(re.search(r"```bash\n(.*?)```", recipe, re.DOTALL)[1] + 'echo "$crop"', folder).strip()


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_the_recipe_for_a_video(tmp_path):
    frames = [*COLOUR, *((COLOUR[0] * level).astype("u1") for level in (0.3, 0.05, 0))]
    ffmpeg(tmp_path, "-f image2pipe -i - -pix_fmt yuv420p -crf 18 stabilised.mp4", sequence(frames))
    crop_by_the_recipe(tmp_path)
    ffmpeg(tmp_path, "-i cropped.mp4 %d.png")
    cropped = np.stack([Image.open(tmp_path / f"{number}.png").convert("L") for number in range(1, 10)])
    assert 96 <= cropped.shape[1] <= 107 and 136 <= cropped.shape[2] <= 148
    assert cropped[:6].min() > 30


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
@pytest.mark.parametrize(("interpolation", "least_share"), [("bilinear", 0.75), ("no", 0.88)])
def test_the_recipe_on_a_video_from_vidstab(tmp_path, interpolation, least_share):
    if b"vidstabtransform" not in ffmpeg(tmp_path, "-filters"):
        pytest.skip("this ffmpeg lacks vid.stab")
    blocks = np.random.default_rng(0).uniform(0.5, 1.15, (34, 44, 1)).repeat(10, 0).repeat(10, 1)
    scene = (photo(3, 440, 340) * blocks).astype("u1")
    corners = [(round(40 + 30 * np.sin(0.6 * n)), round(35 + 26 * np.sin(0.8 * n))) for n in range(16)]
    shaky = sequence(scene[y : y + 270, x : x + 360] for x, y in corners)
    ffmpeg(tmp_path, "-f image2pipe -i - -pix_fmt yuv420p -c:v ffv1 shaky.mkv", shaky)
    ffmpeg(tmp_path, "-i shaky.mkv -vf vidstabdetect=shakiness=10:mincontrast=0.05 -f null -")
    stabilise = f"vidstabtransform=crop=black:optzoom=0:interpol={interpolation}"
    ffmpeg(tmp_path, f"-i shaky.mkv -vf {stabilise} stabilised.mp4")
    # A white video that is moved in the same way shows which pixels are free of black.
    white = ffmpeg(tmp_path, f"-i shaky.mkv -vf lutyuv=y=235:u=128:v=128,{stabilise} -f rawvideo -pix_fmt gray -")
    own = np.frombuffer(white, "u1").reshape(-1, 270, 360).min(axis=0) > 240
    width, height, x, y = map(int, re.findall(r"\d+", crop_by_the_recipe(tmp_path)))
    assert own.mean() < 0.85 and own[y : y + height, x : x + width].all()
    assert width * height >= least_share * library.find(own).area


@pytest.mark.parametrize("shape", ["disc", "square"])
def test_one_object_on_a_dark_ground_is_not_cut_to_its_inside(inrect, shape):
    y, x = np.mgrid[:120, :160]
    distance = np.hypot if shape == "disc" else lambda a, b: np.maximum(abs(a), abs(b))
    frames = [np.where(distance(x - 60 - step, y - 50) < 20, 200, 0).astype("u1") for step in range(6)]
    stack = b"".join(b"P5 160 120 255\n" + frame.tobytes() for frame in frames)
    inrect("crop", "-", "--dry-run", stdin=stack).assert_refused("--background black")
