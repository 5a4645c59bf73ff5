"""A file with several pages or frames is a stack or is refused, unless one is picked.

Each page of a test file has its rectangle in a different place.
"""

import io

import inrect as library
import numpy as np
import pytest
import rasterio
import tifffile
from PIL import Image
from test_images import npy, saved

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

STACK = np.zeros((3, 48, 72), "u1")
for index, page in enumerate(STACK):
    page[16:40, 8 + 8 * index : 48 + 8 * index] = 100 + 50 * index
PAGES = [Image.fromarray(page) for page in STACK]
JPEGS = [saved(page.copy(), "JPEG", quality=100) for page in PAGES]
ALL = {"save_all": True, "append_images": PAGES[1:]}


def tiff(*pages, **options):
    file = io.BytesIO()
    with tifffile.TiffWriter(file, imagej=options.pop("imagej", False)) as writer:
        for pixels, kind in pages:
            writer.write(pixels, photometric="minisblack", subfiletype=kind, **options)
    return file.getvalue()


def plain_pgm(page):
    return f"P2\n# P2 in a comment\n72 48\n255\n{' '.join(map(str, page.ravel()))}\n".encode()


FILES = {
    "TIFF": saved(PAGES[0], "TIFF", **ALL),
    "TIFF with overviews": tiff(
        *((pixels, kind) for page in STACK for pixels, kind in [(page, 0), (page[::2, ::2], 1)])
    ),
    "TIFF that starts with a preview": tiff((STACK[0, ::2, ::2], 1), *((page, 2) for page in STACK)),
    "ImageJ's unlisted frames": tiff((STACK, None), imagej=True, truncate=True),
    "tifffile's unlisted frames": tiff((STACK, None), truncate=True),
    "animated PNG": saved(PAGES[0], "PNG", **ALL),
    "animated PNG behind a still": saved(PAGES[0], "PNG", default_image=True, **ALL),
    "animated WebP": saved(PAGES[0], "WEBP", lossless=True, **ALL),
    "MPO": saved(PAGES[0], "MPO", quality=100, **ALL),
    "plain PGMs": b"".join(map(plain_pgm, STACK)),
    "arrays": b"".join(map(npy, STACK)),
    "PGMs with blank lines": b"\n\n".join(saved(page, "PPM") for page in PAGES),
    "TIFFs": b"".join(tiff((page, 0)) for page in STACK),
    "JPEGs in a multipart stream": b"\r\n--frame\r\nContent-Type: image/jpeg\r\n\r\n".join(JPEGS),
    "JPEGs with fill bytes": b"\xff\xff\xff".join(JPEGS),
    **{
        f"{kind}s": b"".join(saved(page, kind, quality=100, lossless=True) for page in PAGES)
        for kind in ("PPM", "PNG", "JPEG", "BMP", "WEBP")
    },
}


NO_STACKS = ["animated PNG", "animated PNG behind a still", "animated WebP", "MPO", "arrays", "TIFFs", "BMPs", "WEBPs"]


def greys(path):
    return np.load(path) if path.read_bytes().startswith(b"\x93") else np.asarray(Image.open(path).convert("L"))


@pytest.mark.parametrize("name", FILES)
def test_several_pages_are_a_stack_or_refused_and_each_can_be_picked(inrect, tmp_path, name):
    for command in ["find"], ["crop", "-o", "out"]:
        # Most of each page is black, which in a stack may be a dark ground.
        run = inrect(*command, "-", "--guard", 0, "--background", "black", stdin=FILES[name])
        if name in NO_STACKS:
            run.assert_refused("has 3 pages or frames, and one image is needed; --page")
        else:
            assert (run.only["x"], run.only["area"]) == (24, 576)
    inrect("find", "-", "--page", 4, stdin=FILES[name]).assert_refused("--page: the file has only 3")
    for index in range(3):
        found = inrect("crop", "-", "--page", index + 1, "--guard", 0, "-o", index, stdin=FILES[name]).only
        assert (found["x"], found["area"]) == (8 + 8 * index, 960)
        assert np.array_equal(greys(tmp_path / str(index)), np.full((24, 40), 100 + 50 * index))
        assert inrect("find", index).only["area"] == 960


@pytest.mark.parametrize("disposal", range(3))
@pytest.mark.parametrize("blend", range(2))
def test_a_frame_of_a_png_is_drawn_over_what_the_others_leave(inrect, tmp_path, disposal, blend):
    frames = [Image.fromarray(frame) for frame in np.random.default_rng(0).integers(1, 256, (4, 20, 30, 4), "u1")]
    frames[0].save(
        tmp_path / "a.png", save_all=True, append_images=frames[1:], disposal=[0, *[disposal] * 3], blend=blend
    )
    canvas = clear = Image.new("RGBA", (30, 20))
    for index, frame in enumerate(frames):
        shown = Image.alpha_composite(canvas, frame) if blend else frame
        assert inrect("crop", "a.png", "--page", index + 1, "--min-alpha", 0, "-o", f"{index}.png").status == 0
        assert abs(np.asarray(Image.open(tmp_path / f"{index}.png"), int) - shown).max() <= 2
        canvas = [shown, clear, canvas][disposal if index else 0]


def test_overviews_masks_and_previews_are_no_pages(inrect, tmp_path):
    with (
        rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True),
        rasterio.open(tmp_path / "a.tif", "w", "GTiff", 72, 48, 1, dtype="uint8") as scene,
    ):
        scene.write(STACK[:1])
        scene.write_mask(STACK[0] > 0)
        scene.build_overviews([2, 4])
    photo, small = saved(PAGES[0], "JPEG", quality=100), saved(PAGES[1].reduce(2), "JPEG")
    gain_map = saved(PAGES[1], "JPEG", xmp=b'<x xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/"/>')
    (tmp_path / "b.jpg").write_bytes(photo + small)
    (tmp_path / "c.jpg").write_bytes(photo + gain_map)
    PAGES[0].save(tmp_path / "d.tif", description="ImageJ=1.53\nimages=9\n")
    run = inrect("find", "a.tif", "b.jpg", "c.jpg", "d.tif")
    assert [(found["x"], found["area"]) for found in run.results] == [(8, 960)] * 4
    assert library.crop(Image.open(tmp_path / "b.jpg"), guard=0).size == (40, 24)


def test_a_second_image_that_is_cut_off_is_not_passed_over(inrect):
    for kind in "PPM", "PNG", "JPEG":
        data = saved(PAGES[0], kind) + saved(PAGES[1], kind)[:60]
        inrect("find", "-", stdin=data).assert_refused("frame 2: ")
        inrect("find", "-", "--page", 2, stdin=data).assert_refused("cut off")


def test_a_mask_with_pages_is_read_at_the_same_page(inrect, tmp_path):
    (tmp_path / "a.tif").write_bytes(FILES["TIFF"])
    PAGES[0].save(tmp_path / "first.png")
    assert inrect("find", "a.tif", "--page", 3, "--mask", "a.tif").only["area"] == 40 * 24
    assert inrect("find", "a.tif", "--page", 3, "--mask", "first.png").only["area"] == 24 * 24
    inrect("find", "first.png", "--mask", "a.tif").assert_refused("it has 3 frames")


@pytest.mark.parametrize("order", "CF")
def test_the_axes_of_an_array(inrect, tmp_path, order):
    bands = np.concatenate([STACK, STACK])
    for axes, array in ("cyx", bands), ("yxc", np.moveaxis(bands, 0, 2)):
        data = npy(array.copy(order))
        inrect("find", "-", stdin=data).assert_refused("--axes")
        assert inrect("crop", "-", "--axes", axes, "-o", f"{axes}.npy", stdin=data).only["area"] == 56 * 24
        assert np.array_equal(
            np.load(tmp_path / f"{axes}.npy"), array[:, 16:40, 8:64] if axes == "cyx" else array[16:40, 8:64]
        )
    data = npy(STACK.astype(">u2", order))
    assert inrect("find", "-", "--axes", "zyx", stdin=data).only["area"] == 576
    assert inrect("crop", "-", "--axes", "zyx", "--page", 2, "-o", "slice.npy", stdin=data).only["x"] == 16
    assert np.array_equal(np.load(tmp_path / "slice.npy"), np.full((24, 40), 150))


@pytest.mark.parametrize(
    ("data", "option"),
    [
        (b"11\n11\n", ["--page", 1]),
        (b"POLYGON((0 0,1 0,1 1,0 0))", ["--page", 1]),
        (b"POLYGON((0 0,1 0,1 1,0 0))", ["--axes", "cyx"]),
        (saved(PAGES[0], "PNG"), ["--axes", "yxc"]),
        (npy(STACK[0]), ["--axes", "zyx"]),
    ],
    ids=["grid", "polygon page", "polygon axes", "PNG", "2-D array"],
)
def test_neither_option_is_ignored(inrect, data, option):
    inrect("find", "-", *option, stdin=data).assert_refused(f"{option[0]}: does not apply")


@pytest.mark.parametrize("name", ["TIFF", "animated PNG", "animated WebP"])
def test_pillow_gives_a_stack_or_the_frame_that_it_stands_at(tmp_path, name):
    (tmp_path / "a").write_bytes(FILES[name])
    image = Image.open(tmp_path / "a")
    assert library.find(image, axes="zyx").area == 576
    assert library.find_crop(image, axes="zyx", guard=0, background="black").area == 576
    assert library.find_crop(image.copy(), guard=0).x == 8
    image.seek(2)
    assert library.find_crop(image, guard=0).x == 24


def test_a_stack_that_is_cut_off_is_still_a_stack(inrect):
    inrect("find", "-", stdin=FILES["ImageJ's unlisted frames"][:-2000]).assert_refused("frame 3: the file is cut off")


@pytest.mark.parametrize("name", ["MPO", "JPEGs", "ImageJ's unlisted frames"])
def test_pages_that_pillow_does_not_name_are_refused_too(tmp_path, name):
    (tmp_path / "a").write_bytes(FILES[name])
    with Image.open(tmp_path / "a") as image:
        with pytest.raises(library.InputError, match="several pages"):
            library.crop(image)
        assert library.crop(image.copy()).size == (40, 24)
