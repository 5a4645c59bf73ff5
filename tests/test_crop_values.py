"""A crop invents no values where they may be classes, and takes an array's nodata and bands for what they are."""

import io

import inrect as library
import numpy as np
import pytest
import rasterio
import xarray
from photos import photo
from PIL import Image
from rasterio.transform import Affine
from test_images import saved

pytestmark = pytest.mark.filterwarnings("ignore:no border was cut")

CLASSES = np.random.default_rng(0).choice(np.array([10, 200], "u1"), (60, 80))
PLACE = Affine(30, 0, 500000, 0, -30, 5000000)
COLOURS = {10: (200, 0, 0, 255), 200: (0, 0, 200, 255)}


@pytest.mark.parametrize("has_palette", [False, True])
@pytest.mark.parametrize("output", ["b.tif", "b.png"])
def test_each_pixel_of_a_turned_scene_has_the_class_of_the_ground_under_it(inrect, tmp_path, output, has_palette):
    with rasterio.open(tmp_path / "a.tif", "w", "GTiff", 80, 60, 1, "EPSG:32633", PLACE, "uint8") as scene:
        scene.write(CLASSES, 1)
        if has_palette:
            scene.write_colormap(1, COLOURS)
    assert inrect("crop", "a.tif", "--angle", 20, "-o", output).status == 0
    with rasterio.open(tmp_path / output) as crop:
        rows, columns = np.indices(crop.shape) + 0.5
        x, y = ~PLACE @ (crop.transform @ (columns, rows))
        assert np.array_equal(crop.read(1), CLASSES[y.astype(int), x.astype(int)])
        assert not has_palette or COLOURS.items() <= crop.colormap(1).items()


def test_the_method_can_be_chosen_and_a_palette_takes_the_nearest(inrect, tmp_path):
    def count_colours(name, *options):
        assert inrect("crop", name, "--angle", 20, "-o", "out.png", "--overwrite", *options).status == 0
        return len(Image.open(tmp_path / "out.png").convert("RGB").getcolors(1 << 16))

    grey = Image.fromarray(CLASSES)
    indexed = grey.quantize(2)
    grey.save(tmp_path / "grey.png")
    indexed.save(tmp_path / "palette.png")
    assert count_colours("palette.png") == count_colours("grey.png", "--resample", "nearest") == 2
    assert min(count_colours("grey.png"), count_colours("palette.png", "--resample", "bicubic")) > 50
    inrect("crop", "grey.png", "--resample", "nearest", "--dry-run").assert_refused("--resample: does not apply")

    turned = library.crop(indexed, angle=20)
    assert (turned.mode, turned.getpalette()) == ("P", indexed.getpalette())
    assert np.array_equal(turned.convert("L"), library.crop(CLASSES, angle=20, resample="nearest"))
    assert len(np.unique(library.crop(CLASSES, angle=20))) > 50
    with pytest.raises(library.OptionError, match="nearest or bicubic"):
        library.crop(CLASSES, angle=20, resample="linear")


@pytest.mark.parametrize(
    "attributes", [{"_FillValue": -9999}, {"nodata": -9999.0}, {"nodatavals": (-9999, -9999, -9999)}]
)
def test_the_nodata_of_an_xarray_is_outside_and_zero_is_data(attributes):
    values = np.pad(np.zeros((3, 20, 30), "i2"), [(0, 0), (4, 2), (5, 3)], constant_values=-9999)
    scene = xarray.DataArray(values, dims=("band", "y", "x"), attrs=attributes)
    assert np.array_equal(library.crop(scene), np.zeros((3, 20, 30)))
    assert library.find(scene[0].copy(data=np.where(values[0], -9999, 1))).area == 600


def test_a_turned_xarray_on_a_map_keeps_its_classes():
    scene = xarray.DataArray(CLASSES, dims=("y", "x"), coords={"spatial_ref": 0})
    assert set(np.unique(library.crop(scene, angle=20))) == {10, 200}


def test_a_fourth_band_is_not_guessed_to_be_alpha():
    scene = np.pad(np.full((20, 30, 4), 900, "u2"), [(4, 2), (5, 3), (0, 0)])
    assert library.crop(scene).shape == (20, 30, 4)
    scene[4:14, 5:20, 3] = 0
    for image in scene, scene / 1000, xarray.DataArray((scene // 4).astype("u1"), dims=("y", "x", "band")):
        with pytest.raises(library.OptionError, match="alpha=True or alpha=False"):
            library.crop(image)
        assert library.crop(image, alpha=False).shape == (20, 30, 4)
        assert library.find_crop(image, alpha=True).area == 300
    assert library.find_crop((scene // 4).astype("u1")).area == 300


@pytest.mark.parametrize("angle", [None, 5])
def test_the_info_of_a_pil_image_keeps_no_preview(angle):
    exif = Image.Exif()
    exif[271], exif[0x8769] = "Maker", {0x927C: saved(photo(1, 40, 30), "JPEG")}
    image = Image.open(io.BytesIO(saved(photo(0), "JPEG", exif=exif, dpi=(300, 300))))
    with pytest.warns(library.InputWarning, match="makers' notes"):
        crop = library.crop(image, size=(100, 80), angle=angle)
    assert b"\xff\xd8" in image.info["exif"] and b"\xff\xd8" not in crop.info["exif"]
    assert (crop.getexif()[271], crop.info["dpi"]) == ("Maker", (300, 300))
