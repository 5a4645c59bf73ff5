"""Nothing in a crop may state the size or the position of the image that it was cut from."""

import io
import struct
from xml.etree import ElementTree

import pytest
from PIL import Image, PngImagePlugin
from test_images import BOX, box, picture, saved

DESCRIPTION, X_POSITION, Y_POSITION, XMP, PHOTOSHOP, EXIF = 270, 286, 287, 700, 34377, 34665
SUBJECT_AREA, SUBJECT_LOCATION, LENS = 0x9214, 0xA214, 0xA434


@pytest.fixture
def crop(inrect, tmp_path):
    def run(kind, **options):
        data = saved(picture(), kind, lossless=True, **options)
        assert box(inrect("crop", "-", "-o", "out", "--overwrite", "--guard", 0, stdin=data).only) == BOX
        return Image.open(io.BytesIO((tmp_path / "out").read_bytes()))

    return run


def test_imagej_keeps_its_calibration_and_loses_its_stack(crop):
    old = "ImageJ=1.54f\nimages=6\nchannels=2\nslices=3\nhyperstack=true\nunit=micron\nxorigin=10.5\nyorigin=0\n"
    tags = crop("TIFF", tiffinfo={DESCRIPTION: old, 50838: (4,), 50839: b"IJIJ"}).tag_v2
    assert tags[DESCRIPTION] == "ImageJ=1.54f\nunit=micron\nxorigin=2.5\nyorigin=-16\n"
    assert 50838 not in tags and 50839 not in tags


def test_ome_describes_one_plane_of_the_new_size(crop):
    old = """<?xml version="1.0"?><!-- a warning --><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">
      <Image><Pixels Type="uint16" SizeX="9" SizeY="9" PhysicalSizeX="7"/></Image>
      <Image><Pixels Type='uint8' SizeX="72" SizeY="48" SizeC="2" SizeZ="5" SizeT="3" PhysicalSizeX="0.25"
        PhysicalSizeXUnit="&#181;m"><TiffData PlaneCount="30"/><Plane PositionX="4"/></Pixels></Image></OME>"""
    (pixels,) = ElementTree.fromstring(crop("TIFF", description=old).tag_v2[DESCRIPTION]).findall(".//{*}Pixels")
    assert [pixels.get(f"Size{axis}") for axis in "XYCZT"] == ["40", "24", "1", "1", "1"]
    assert [pixels.get(name) for name in ("Type", "PhysicalSizeX", "PhysicalSizeXUnit")] == ["uint8", "0.25", "µm"]
    assert pixels.find("{*}TiffData").get("PlaneCount") == "1" and pixels.find("{*}Plane") is None


@pytest.mark.parametrize("old", ['{"shape": [3, 48, 72]}', "shape=(48, 72)", "<OME><BinaryOnly/></OME>"])
def test_a_description_that_only_gives_a_shape_is_dropped(crop, old):
    assert DESCRIPTION not in crop("TIFF", description=old).tag_v2


@pytest.mark.parametrize("old", ["A <small> shape", '{"author":"me","shape":"round"}', "shape=round", "{a"])
def test_free_text_stays(crop, old):
    assert crop("TIFF", description=old).tag_v2[DESCRIPTION] == old


def test_tifffile_keeps_the_keys_of_the_user(crop):
    old = '{"sample": "mouse 7", "shape": [3, 48, 72], "axes": "ZYX", "dose": 0.1}'
    assert crop("TIFF", description=old).tag_v2[DESCRIPTION] == '{"sample":"mouse 7","dose":0.1}'


def test_imagej_keeps_its_encoding(crop, tmp_path):
    crop("TIFF", tiffinfo={DESCRIPTION: b"ImageJ=1.54f\nimages=6\nunit=\xb5m\n"})
    assert b"ImageJ=1.54f\nunit=\xb5m\n\0" in (tmp_path / "out").read_bytes()


def test_the_position_on_the_page_is_shifted(crop):
    position = {X_POSITION: 1.5, Y_POSITION: 0}
    tags = crop("TIFF", tiffinfo=position, dpi=(300, 64)).tag_v2
    assert [float(tags[tag]) for tag in position] == pytest.approx([1.5 + 8 / 300, 16 / 64], abs=1e-8)
    assert not position.keys() & crop("TIFF", tiffinfo=position).tag_v2.keys()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("byte_order", "<>")
def test_exif_loses_the_place_of_the_subject(crop, kind, byte_order):
    details = {SUBJECT_AREA: (30, 20, 5), 0xA002: 72, SUBJECT_LOCATION: (30, 20), LENS: "A long lens"}
    exif = Image.Exif()
    exif.endian = byte_order
    exif.update({X_POSITION: 2.0, 0x131: "A program", EXIF: details})
    after = crop(kind, exif=exif.tobytes()).getexif()
    assert after.get_ifd(EXIF) == {0xA002: 40, LENS: "A long lens"}
    assert X_POSITION not in after and after[0x131] == "A program"


PACKET = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:o="urn:other"
  xmlns:t="http://ns.adobe.com/tiff/1.0/" xmlns:e="http://ns.adobe.com/exif/1.0/"
  xmlns:xap="http://ns.adobe.com/xap/1.0/" xmlns:p="http://ns.google.com/photos/1.0/panorama/"
  xmlns:c="http://ns.adobe.com/camera-raw-settings/1.0/"
  t:ImageWidth="72" o:ImageWidth="72" t:Make='"Größe" &amp; Co' c:HasCrop="True" c:CropTop="0.1"
  p:CroppedAreaLeftPixels="100" p:CroppedAreaImageWidthPixels="144" p:FullPanoWidthPixels="400">
  <e:PixelYDimension>48</e:PixelYDimension><t:Model>a &lt; b</t:Model>
  <p:CroppedAreaTopPixels>5</p:CroppedAreaTopPixels><p:CroppedAreaImageHeightPixels>48</p:CroppedAreaImageHeightPixels>
  <xap:Thumbnails><rdf:Alt><rdf:li>what was cut away</rdf:li></rdf:Alt></xap:Thumbnails>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>"""


def with_xmp(kind, packet):
    texts = PngImagePlugin.PngInfo()
    texts.add_itxt("XML:com.adobe.xmp", packet)
    return {"PNG": {"pnginfo": texts}, "TIFF": {"tiffinfo": {XMP: packet.encode()}}}.get(kind, {"xmp": packet.encode()})


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_xmp(crop, kind):
    description = ElementTree.fromstring(crop(kind, **with_xmp(kind, PACKET)).info["xmp"]).find(".//{*}Description")
    assert description.attrib.pop("{urn:other}ImageWidth") == "72"
    properties = description.attrib | {child.tag: child.text for child in description}
    assert {name.split("}")[1]: value for name, value in properties.items()} == {
        "ImageWidth": "40",
        "PixelYDimension": "24",
        "Make": '"Größe" & Co',
        "Model": "a < b",
        "CroppedAreaLeftPixels": "116",
        "CroppedAreaImageWidthPixels": "80",
        "CroppedAreaTopPixels": "21",
        "CroppedAreaImageHeightPixels": "24",
        "FullPanoWidthPixels": "400",
    }
    other = "<a  b='1'>&amp;<!-- c --><d/></a>"
    assert crop(kind, **with_xmp(kind, other)).info["xmp"] == other.encode()
    assert "xmp" not in crop(kind, **with_xmp(kind, "<a></b>")).info


def test_png_texts_that_repeat_the_size_are_dropped(crop):
    texts = PngImagePlugin.PngInfo()
    for keyword in "exif:PixelXDimension", "Thumb::Image::Width", "exif:Make":
        texts.add_text(keyword, "72")
    assert crop("PNG", pnginfo=texts).text == {"exif:Make": "72"}


def test_photoshop_keeps_iptc_and_loses_thumbnail_and_paths(crop):
    def resource(number, name, data):
        return b"8BIM" + struct.pack(">H", number) + name + struct.pack(">I", len(data)) + data + bytes(len(data) % 2)

    caption = b"\x1c\2\x78\0\4word"
    iptc = resource(1028, b"\0\0", caption)
    old = resource(1036, b"\0\0", b"thumbnail") + iptc + resource(2000, b"\4path\0", b"points")
    assert crop("TIFF", tiffinfo={PHOTOSHOP: old}).tag_v2[PHOTOSHOP] == iptc
    segment = b"\xff\xed" + struct.pack(">H", 16 + len(old)) + b"Photoshop 3.0\0" + old
    assert crop("JPEG", extra=segment).info["photoshop"] == {1028: caption}
