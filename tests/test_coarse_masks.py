"""A georeferenced mask may be coarser than the image by a whole factor. GDAL's resampling is the reference."""

import inrect as library
import numpy as np
import pytest
import rasterio
import xarray
from PIL import Image
from rasterio import Affine
from rasterio.warp import reproject

CRS = rasterio.CRS.from_epsg(32633)
VALID = [4, 5]
FLAGS = ["--valid", "4,5"]
BAND = np.arange(1, 1 + 61 * 83, dtype=np.uint16).reshape(61, 83)


def grid(factors=(1, 1), start=(0, 0)):
    """Returns a transform whose pixel size and corner are given in pixels of 10 m."""
    return Affine(10 * factors[0], 0, 5e5 + 10 * start[0], 0, -10 * factors[1], 5e6 - 10 * start[1])


def classes(height, width):
    """Returns vegetation and soil with about six pixels of cloud."""
    rng = np.random.default_rng(height * width)
    return np.where(rng.random((height, width)) < 6 / (height * width), 9, rng.choice(VALID, (height, width)))


def resampled(coarse, transform, shape=BAND.shape, onto=None):
    fine = np.zeros(shape, np.uint8)
    places = {"src_transform": transform, "dst_transform": onto or grid(), "src_crs": CRS, "dst_crs": CRS}
    return reproject(coarse.astype(np.uint8), fine, **places)[0]


def as_xarray(pixels, transform, crs=CRS):
    """Returns the pixels as rioxarray would open them."""
    height, width = pixels.shape
    x, y = transform.c + transform.a * (np.arange(width) + 0.5), transform.f + transform.e * (np.arange(height) + 0.5)
    coords = {"x": x, "y": y, "spatial_ref": ((), 0, {"crs_wkt": crs.to_wkt()})}
    return xarray.DataArray(pixels, coords, ("y", "x"))


def place(result):
    keys = result if isinstance(result, dict) else {key: getattr(result, key) for key in ("x", "y", "width", "height")}
    return keys["x"], keys["y"], keys["width"], keys["height"]


@pytest.fixture
def tiff(tmp_path):
    def write(name, pixels, transform, crs=CRS):
        profile = {"height": pixels.shape[0], "width": pixels.shape[1], "count": 1, "dtype": "uint16"}
        with rasterio.open(tmp_path / name, "w", crs=crs, transform=transform, **profile) as file:
            file.write(pixels, 1)
        return tmp_path / name

    return write


MASKS = {
    "twice as coarse, rounded up": (classes(31, 42), grid((2, 2))),
    "twice as coarse, rounded down": (classes(30, 41), grid((2, 2))),
    "six times as coarse": (classes(11, 14), grid((6, 6))),
    "coarser along one axis": (classes(21, 83), grid((1, 3))),
    "larger, and starting within a pixel": (classes(15, 20), grid((6, 6), (-13, -8))),
    "as fine, but larger": (classes(70, 90), grid((1, 1), (-3, -4))),
}


@pytest.mark.parametrize("name", MASKS)
@pytest.mark.parametrize("command", [["find", "--count", 4], ["pack", "--size", "9x7"], ["crop", "--dry-run"]])
def test_the_command_answers_as_with_a_resampled_mask(command, name, tiff, inrect):
    tiff("band.tif", BAND, grid())
    tiff("coarse.tif", *MASKS[name])
    tiff("fine.tif", resampled(*MASKS[name]), grid())
    coarse, fine = (inrect(*command, "band.tif", "--mask", mask, *FLAGS) for mask in ("coarse.tif", "fine.tif"))
    assert coarse.status == 0 and coarse.results == fine.results != inrect(*command, "band.tif").results


def test_one_mask_serves_bands_of_several_resolutions(tiff, inrect):
    clouds, transform = MASKS["larger, and starting within a pixel"][0], grid((6, 6), (-12, -6))
    tiff("clouds.tif", clouds, transform)
    tiff("10.tif", BAND, grid())
    tiff("20.tif", BAND[::2, ::2], grid((2, 2)))
    results = inrect("find", "10.tif", "20.tif", "--mask", "clouds.tif", *FLAGS).results
    for result, factor in zip(results, (1, 2), strict=True):
        fine = resampled(clouds, transform, BAND[::factor, ::factor].shape, grid((factor, factor)))
        assert place(result) == place(library.find(np.isin(fine, VALID)))


def test_a_common_crop_takes_a_mask_of_any_extent(tiff, inrect):
    coarse, transform = classes(9, 12), grid((6, 6), (15, -7))
    tiff("a.tif", BAND, grid())
    tiff("b.tif", BAND, grid(start=(5, 3)))
    tiff("coarse.tif", coarse, transform)
    tiff("fine.tif", resampled(coarse, transform), grid())
    common = ["crop", "a.tif", "b.tif", "--common", "--dry-run", *FLAGS, "--mask"]
    run = inrect(*common, "coarse.tif")
    assert run.status == 0 and run.results == inrect(*common, "fine.tif").results


@pytest.mark.parametrize("name", MASKS)
def test_python_fits_files_and_xarrays_to_each_other(name, tiff):
    fine = {"mask": resampled(*MASKS[name]), "valid": VALID}
    band, labels = as_xarray(BAND, grid()), 1 + (BAND > 2000)
    for mask in tiff("coarse.tif", *MASKS[name]), as_xarray(*MASKS[name]):
        coarse = {"mask": mask, "valid": VALID}
        for image in tiff("band.tif", BAND, grid()), band:
            assert place(library.find(image, **coarse)) == place(library.find(BAND, **fine))
            layout = library.pack(image, (9, 7), units="pixels", **coarse)
            assert layout.count == library.pack(BAND, (9, 7), **fine).count
        assert library.find(band, background=0, **coarse) == library.find(BAND, **fine)
        assert library.find(band.expand_dims(time=2), **coarse) == library.find(BAND, **fine)
        assert library.find_crop(band.expand_dims(band=3), **coarse) == library.find_crop(BAND, **fine)
        assert library.find_each_label(band.copy(data=labels), **coarse) == library.find_each_label(labels, **fine)


def test_xarrays_whose_first_dimension_is_x_are_fitted_too():
    mask = MASKS["coarser along one axis"]
    found = library.find(as_xarray(BAND, grid()).T, mask=as_xarray(*mask).T, valid=VALID)
    assert found == library.find(np.isin(resampled(*mask), VALID).T)


MISFITS = {
    "not a whole factor": (grid((1.5, 2)), CRS),
    "finer": (grid((0.5, 0.5)), CRS),
    "do not align": (grid((2, 2), (-0.5, 0)), CRS),
    "opposite order": (grid((2, -2), (0, 100)), CRS),
    "does not cover": (grid((2, 2), (2, 0)), CRS),
    "its CRS is": (grid((2, 2)), rasterio.CRS.from_epsg(32634)),
}


@pytest.mark.parametrize("cause", MISFITS)
def test_a_mask_that_does_not_fit_is_refused_with_the_cause(cause, tiff, inrect):
    tiff("band.tif", BAND, grid())
    tiff("mask.tif", classes(200, 200), *MISFITS[cause])
    inrect("find", "band.tif", "--mask", "mask.tif").assert_refused(cause)
    with pytest.raises(library.OptionError, match=f"mask: .*{cause}"):
        library.find(as_xarray(BAND, grid()), mask=as_xarray(classes(200, 200), *MISFITS[cause]))


def test_a_coarser_mask_needs_a_georeference_on_both_sides(tiff, inrect, tmp_path):
    band, coarse = BAND[:60, :80], classes(30, 40)
    tiff("band.tif", band, grid())
    tiff("mask.tif", coarse, grid((2, 2)))
    Image.fromarray(band).save(tmp_path / "band.png")
    Image.fromarray(coarse.astype(np.uint8)).save(tmp_path / "mask.png")
    inrect("find", "band.tif", "--mask", "mask.png").assert_refused("georeference, which the mask lacks")
    inrect("find", "band.png", "--mask", "mask.tif").assert_refused("georeference, which the image lacks")
    with pytest.raises(library.OptionError, match="the size is 40×30, not 80×60.*neither has"):
        library.find(band, mask=coarse)
    uneven = as_xarray(coarse, grid((2, 2))).assign_coords(x=np.arange(40) ** 2)
    with pytest.raises(library.OptionError, match="coordinates .y. are not"):
        library.find(as_xarray(band, grid()), mask=uneven)
