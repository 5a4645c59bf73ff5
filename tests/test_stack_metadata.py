"""The crop of a stack opens again with its axes and calibration, or is refused. It keeps nothing of a picture."""

import base64
import io
import re
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image
from test_images import saved

NOISE = np.random.default_rng(0).integers(100, 250, (6, 20, 30), "u1")
FRAMES = NOISE.copy()
FRAMES[1, :, :4] = 0
CROPPED = FRAMES[..., 4:]
THUMBNAIL = NOISE[0, ::2, ::2]
BASE64 = base64.b64encode(NOISE[0].tobytes()).decode()
GREY = {"photometric": "minisblack"}


def tiff(*series, **options):
    """Returns a file with a series for each pair of pixels and options."""
    file = io.BytesIO()
    with tifffile.TiffWriter(file, **options) as writer:
        for pixels, own in series:
            writer.write(pixels, **GREY, **own)
    return file.getvalue()


@pytest.fixture
def crop(inrect, tmp_path):
    """Returns a function that gives the crop of a file as an open TIFF, and the notes on it."""

    def run(data, *options):
        done = inrect("crop", "-", "-o", "a.tif", "--overwrite", "--background", "black", *options, stdin=data)
        assert done.only
        return tifffile.TiffFile(io.BytesIO((tmp_path / "a.tif").read_bytes())), done.stderr

    return run


def pieces(length):
    return [BASE64[start : start + length] for start in range(0, len(BASE64), length)]


@pytest.mark.parametrize(
    ("names", "are_kept"),
    [
        ([f"Well {index}" for index in range(24)], True),
        ([f"Mark_and_Find_001/Position{index:03}" for index in range(12)], False),
        ([f"MMStack_1-Pos_{index:03}_000" for index in range(24)], False),
        (pieces(40), False),
    ],
    ids=["wells", "Leica", "Micro-Manager", "picture"],
)
def test_the_names_of_ome_images_never_cost_the_structure(crop, names, are_kept):
    metadata = {"axes": "CYX", "PhysicalSizeX": 0.2, "Channel": {"Name": ["DAPI", "GFP"]}}
    new, notes = crop(tiff(*((FRAMES[:2], {"metadata": {"Name": name, **metadata}}) for name in names), ome=True))
    assert [series.axes for series in new.series] == ["CYX"] * len(names)
    assert np.array_equal(new.series[-1].asarray(), CROPPED[:2])
    assert new.ome_metadata.count('PhysicalSizeX="0.2"') == new.ome_metadata.count('"GFP"') == len(names)
    assert [name in new.ome_metadata for name in names] == [are_kept] * len(names)
    assert ("resemble encoded data" in notes) != are_kept


UNSAFE_KEYS = {
    "timestamps": {"times": [index * 0.125 for index in range(1000)]},
    "Base64": {"thumb": BASE64},
    "long pieces": {f"part{index}": piece for index, piece in enumerate(pieces(80))},
    "short pieces": {f"part{index}": piece for index, piece in enumerate(pieces(20))},
    "pieces as keys": dict.fromkeys(pieces(80), "x"),
    "rows": {f"row{index}": row.tolist() for index, row in enumerate(NOISE[0])},
    "pixels": {f"pixel{index}": int(value) for index, value in enumerate(NOISE[0].flat)},
}


@pytest.mark.parametrize("name", UNSAFE_KEYS)
@pytest.mark.parametrize("imagej", [False, True])
def test_a_description_is_filtered_key_by_key(crop, name, imagej):
    metadata = {"axes": "TCYX", "unit": "um", "own": 7, **UNSAFE_KEYS[name]}
    new, notes = crop(tiff((FRAMES.reshape(3, 2, 20, 30), {"metadata": metadata}), imagej=imagej))
    assert (new.series[0].axes, new.series[0].shape) == ("TCYX", (3, 2, 20, 26))
    keys = new.imagej_metadata if imagej else new.shaped_metadata[0]
    assert not {key.lower() for key in UNSAFE_KEYS[name]} & {key.lower() for key in keys}
    assert "resemble encoded data" in notes and (not imagej or keys["unit"] == "um")
    assert name in ("short pieces", "pixels") or keys["own"] == 7


def test_nested_keys_hide_no_picture(crop):
    new, _ = crop(tiff((FRAMES, {"metadata": {"axes": "TYX", "dx": 0.3, "thumb": UNSAFE_KEYS["rows"]}})))
    assert new.shaped_metadata[0] == {"shape": [6, 20, 26], "axes": "TYX", "dx": 0.3}


@pytest.mark.parametrize("truncate", [False, True])
def test_tifffile_keeps_its_axes_beside_a_caption_and_nan(crop, truncate):
    options = {"description": "A mouse", "metadata": {"axes": "TYX", "dose": float("nan")}, "truncate": truncate}
    new, _ = crop(tiff((FRAMES, options)))
    assert new.pages[0].description == "A mouse" and np.array_equal(new.asarray(), CROPPED)
    assert new.shaped_metadata[0] == {"shape": [6, 20, 26], "axes": "TYX", "dose": None}


def ome_with_preview(place):
    series = [
        (FRAMES[:2], {"metadata": {"axes": "CYX", "PhysicalSizeX": 0.2}}),
        (FRAMES[2:], {"metadata": {"axes": "ZYX", "PhysicalSizeX": 0.5}}),
    ]
    series.insert(place, (THUMBNAIL, {"subfiletype": 1}))
    return tiff(*series, ome=True)


@pytest.mark.parametrize("place", range(3))
def test_ome_loses_the_image_of_a_preview(crop, place):
    new, notes = crop(ome_with_preview(place))
    assert [series.axes for series in new.series] == ["CYX", "ZYX"] and "preview" in notes
    assert np.array_equal(np.concatenate([series.asarray() for series in new.series]), CROPPED)
    assert re.findall(r'IFD="(\d+)"', new.ome_metadata) == ["0", "2"]


@pytest.mark.parametrize("place", range(3))
def test_one_page_has_the_pixel_size_of_its_own_ome_image(crop, place):
    for page, size in (2, "0.2"), (3, "0.5"):
        new, _ = crop(ome_with_preview(place), "--page", page)
        assert re.findall(r'PhysicalSizeX="(.*?)"', new.ome_metadata) == [size]
        assert new.series[0].kind == "ome" and np.array_equal(new.asarray(), FRAMES[page - 1, :, 4 * (page == 2) :])


def ome_xml(planes, count):
    return (
        '<?xml version="1.0"?><OME><Image ID="Image:0"><Pixels DimensionOrder="XYZCT" Type="uint8" SizeX="30" '
        f'SizeY="20" SizeZ="{count}" SizeC="1" SizeT="1">{planes}</Pixels></Image></OME>'
    )


def test_ome_planes_between_overviews_are_renumbered_or_refused(inrect, crop):
    def file(planes):
        first = {"description": ome_xml(planes, 2), "metadata": None}
        return tiff((FRAMES[0], first), (THUMBNAIL, {"subfiletype": 1}), (FRAMES[1], {"metadata": None}))

    new, _ = crop(file('<TiffData IFD="2"/><TiffData IFD="0" FirstZ="1"/>'))
    assert np.array_equal(new.asarray(), CROPPED[1::-1])
    inrect("crop", "-", "-o", "b.tif", stdin=file("<TiffData/>")).assert_refused("both pages and previews")


def test_an_ome_stack_with_a_mask_is_refused(inrect, tmp_path):
    (tmp_path / "a.tif").write_bytes(tiff((FRAMES, {}), ome=True))
    (tmp_path / "a.tif.msk").write_bytes(tiff((NOISE[0], {})))
    inrect("crop", "a.tif", "-o", "b.tif").assert_refused("an OME stack with masks")
    assert not (tmp_path / "b.tif").exists()


def stk(**options):
    """Returns a MetaMorph stack, whose tag UIC2 counts the planes that follow the first."""
    planes = (33629, "2I", len(FRAMES), (1, 2) * len(FRAMES), True)
    own = {"extratags": [planes], "resolution": (72, 72), "metadata": None, **options}
    return tiff((FRAMES[0], own)) + FRAMES[1:].tobytes()


def test_a_metamorph_stack_is_searched_but_not_written(inrect, crop, tmp_path):
    assert inrect("find", "-", stdin=stk()).only["width"] == 26
    inrect("crop", "-", "-o", "a.stk", stdin=stk()).assert_refused("MetaMorph stack (STK) would lose its axes")
    inrect("find", "-", stdin=stk(compression="zlib")).assert_refused("compressed MetaMorph stack")
    assert not list(tmp_path.iterdir())
    new, notes = crop(stk(), "--page", 2)
    assert np.array_equal(new.asarray(), CROPPED[1])
    assert "MetaMorph tags" in notes and "XResolution" not in new.pages[0].tags


RAMPS = [np.outer(colour, range(256)).astype("u1") for colour in ((1, 0, 1), (0, 1, 0))]
COMPOSITE = {"Ranges": (0.0, 200.0, 5.0, 100.0), "Info": "Lens = 63×\nNA = 1.4", "Labels": list("uvwxyz")}


def composite(metadata, byteorder="<", **options):
    metadata = {"axes": "ZCYX", "mode": "composite", **metadata}
    return tiff((FRAMES.reshape(3, 2, 20, 30), {"metadata": metadata, **options}), imagej=True, byteorder=byteorder)


@pytest.mark.parametrize("byteorder", "<>")
@pytest.mark.parametrize("options", [[], ["--angle", 3]], ids=str)
def test_an_imagej_composite_keeps_its_display(crop, byteorder, options):
    new, notes = crop(composite(COMPOSITE | {"LUTs": RAMPS}, byteorder, truncate=True), *options)
    assert COMPOSITE.items() <= new.imagej_metadata.items() and np.array_equal(new.imagej_metadata["LUTs"], RAMPS)
    assert "loses" not in notes and 50839 not in new.pages[1].tags


def test_one_page_of_a_composite_keeps_only_the_info(crop):
    new, notes = crop(composite(COMPOSITE), "--page", 1)
    assert new.imagej_metadata.keys() & COMPOSITE.keys() == {"Info"} and "display ranges" in notes


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("Info", BASE64, "ImageJ info"),
        ("Info", "\n".join(f"key = {piece}" for piece in pieces(20)[:18]), "ImageJ info"),
        ("Labels", pieces(140), "slice labels"),
        ("Ranges", tuple(NOISE[0].flat), "display ranges"),
        ("LUTs", [np.resize(NOISE, (3, 256))] * 2, "lookup tables"),
        ("Overlays", [NOISE[0].tobytes()], "overlays"),
    ],
    ids=["info", "info in pieces", "labels", "ranges", "tables", "overlays"],
)
def test_imagej_loses_by_name_what_may_hold_a_picture(crop, key, value, words):
    new, notes = crop(composite(COMPOSITE | {key: value}))
    assert new.imagej_metadata.keys() & {*COMPOSITE, key} == COMPOSITE.keys() - {key} and words in notes


def test_micro_manager_keeps_both_descriptions(crop):
    tags = [(271, "s", 0, "ImageJ=1.49h\nslices=6\nunit=um\nxorigin=9\n", True), (51123, "s", 0, '{"Gain": 1}', False)]
    data = tiff((FRAMES, {"description": ome_xml("<TiffData/>", 6), "extratags": tags, "metadata": None}))
    # tifffile takes no second description, so the tag after it is renamed.
    new, notes = crop(data.replace(struct.pack("<HH", 271, 2), struct.pack("<HH", 270, 2), 1))
    assert new.series[0].kind == "ome" and np.array_equal(new.asarray(), CROPPED)
    assert new.pages[0].description1 == "ImageJ=1.49h\nslices=6\nunit=um\nxorigin=5"
    assert "Micro-Manager device settings" in notes


@pytest.mark.parametrize(
    ("head", "words"),
    [
        (b"YUV4MPEG2 W30 H20 F25:1 Ip A0:0 Cmono\nFRAME\n", "pipe its frames from `ffmpeg"),
        (b"\0\0\0\x20ftypisom\0\0\x02\0", "pipe its frames from `ffmpeg"),
        (b"\x1a\x45\xdf\xa3\xa3\x42\x86\x81", "pipe its frames from `ffmpeg"),
        (b"RIFF\0\x10\0\0AVI LIST", "pipe its frames from `ffmpeg"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "HEIF"),
        (b"P7\nWIDTH 30\nHEIGHT 20\nDEPTH 1\nMAXVAL 255\nTUPLTYPE GRAYSCALE\nENDHDR\n", "a PAM image"),
        (b"Pf\n15 10\n-1.0\n", "a PFM image"),
    ],
    ids=["y4m", "MP4", "Matroska", "AVI", "HEIF", "PAM", "PFM"],
)
def test_a_video_or_an_unread_format_is_named(inrect, head, words):
    for command in ["find"], ["crop", "--dry-run"]:
        inrect(*command, "-", stdin=head + NOISE[0].tobytes()).assert_refused(words)


@pytest.mark.parametrize("kind", ["PPM", "PNG", "JPEG"])
@pytest.mark.parametrize("whole", [1, 2])
def test_a_frame_that_is_cut_within_its_signature_is_not_passed_over(inrect, kind, whole):
    frame = saved(Image.fromarray(NOISE[0]), kind)
    for length in range(1, 5):
        inrect("find", "-", stdin=frame * whole + frame[:length]).assert_refused(f"frame {whole + 1}: ")
    assert inrect("find", "-", stdin=frame * whole + b"\n").only["area"] == 600


def test_a_photo_may_end_with_a_fill_byte(inrect):
    exif = Image.Exif()
    exif[271] = "A camera"
    assert inrect("find", "-", stdin=saved(Image.fromarray(NOISE[0]), "JPEG", exif=exif) + b"\xff").only["area"] == 600


def test_a_later_page_has_the_calibration_of_imagej(crop):
    file = tiff((FRAMES, {"metadata": {"axes": "ZYX", "unit": "um", "spacing": 2.5}}), imagej=True)
    new, _ = crop(file, "--page", 3)
    assert (new.imagej_metadata["unit"], new.imagej_metadata["spacing"]) == ("um", 2.5)
    assert np.array_equal(new.asarray(), FRAMES[2])
