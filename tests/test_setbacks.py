"""Tests a distance for each obstacle, `match` and `crs`, in the command and in Python."""

import json

import ezdxf
import geopandas
import inrect as library
import numpy as np
import pandas as pd
import pytest
import shapely

SETBACKS = [7, 2, 5, 3]
"""The setbacks of a lot's front, right, rear and left side."""

BUILDABLE = (20 - 2 - 3) * (30 - 7 - 5)


@pytest.fixture
def lots():
    boxes = [shapely.box(5e5 + 20 * at, 55e5, 5e5 + 20 * at + 20, 55e5 + 30) for at in range(3)]
    return geopandas.GeoDataFrame({"lot": [2**60, 2**60 + 1, 2**60 + 2]}, geometry=boxes, crs=25832)


@pytest.fixture
def sides(lots):
    rows = []
    for lot, box in zip(lots.lot, lots.geometry, strict=True):
        west, south, east, north = box.bounds
        corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
        rows += [(lot, setback, shapely.LineString(corners[at : at + 2])) for at, setback in enumerate(SETBACKS)]
    return geopandas.GeoDataFrame(rows, columns=["lot", "setback", "geometry"], crs=25832)


@pytest.mark.parametrize("extension", ["gpkg", "geojson", "fgb", "csv"])
def test_each_lot_keeps_the_setbacks_of_its_own_sides(inrect, tmp_path, lots, sides, extension):
    lots.to_file(tmp_path / "lots.gpkg")
    path = tmp_path / f"sides.{extension}"
    if extension == "csv":
        sides.to_wkt().to_csv(path, sep=";", decimal=",", float_format="%.1f")
    else:
        sides.to_file(path)
    arguments = ["find", "lots.gpkg", "--avoid", f"{path.name}=@setback"]
    assert [one["area"] for one in inrect(*arguments, "--match", "lot").results] == [BUILDABLE] * 3
    # Without the match, the neighbour's 3 m count on the right too.
    assert [one["area"] for one in inrect(*arguments).results] == [14 * 18, 14 * 18, BUILDABLE]
    assert library.find_many(lots, avoid=[(path, "@setback")], match="lot").area.tolist() == [BUILDABLE] * 3


def test_tables_of_every_kind_have_columns(lots, sides):
    columns = {"geometry": list(sides.geometry.to_wkb()), "lot": list(sides.lot), "setback": list(sides.setback)}
    features = json.loads(sides.to_json())
    regions = {"geometry": list(lots.geometry), "lot": list(lots.lot)}
    for table in (sides, columns, features, features["features"]):
        options = {"avoid": [(table, "@setback")], "match": "lot"}
        for many in (lots, regions, json.loads(lots.to_json())):
            assert library.find_many(many, **options).area.tolist() == [BUILDABLE] * 3
        for one in (lots.iloc[1], lots.iloc[1].to_dict(), json.loads(lots.to_json())["features"][1]):
            assert library.find(one, **options).area == BUILDABLE
            assert library.pack(one, (5, 6), **options).count == 9
    with pytest.raises(library.OptionError, match='no column "lot"'):
        library.find(lots.geometry[0], **options)


def test_a_missing_geometry_does_not_shift_the_distances(lots, sides):
    sides = sides[:4].copy()
    sides.loc[0, ["geometry", "setback"]] = None, None
    assert library.find(lots.geometry[0], avoid=[(sides, "@setback")]).area == 15 * 25
    sides.loc[2, "setback"] = np.nan
    with pytest.raises(library.OptionError, match='feature 2: "setback" has no value'):
        library.find(lots.geometry[0], avoid=[(sides, "@setback")])


def test_a_series_goes_to_the_side_that_it_must_belong_to(lots, sides):
    def areas(obstacles, distances):
        return library.find_many(lots, avoid=[(obstacles, distances)], match="lot").area.tolist()

    labelled = sides.set_axis(range(100, 112))
    assert areas(labelled, labelled.setback[::-1]) == areas(sides, sides.setback.to_numpy()) == [BUILDABLE] * 3
    for obstacles in (sides, sides[:2]):
        of_lots = pd.Series([1, 2, 3], index=lots.index)
        assert areas(obstacles, of_lots)[0] == (18 * 28 if len(obstacles) > 2 else 19 * 29)
    for obstacles, distances in [(sides, sides.setback), (sides[:5], sides.setback), (sides[:3], np.ones(3))]:
        with pytest.raises(library.OptionError, match="could belong to the obstacles or to the regions"):
            areas(obstacles, distances)
    assert library.find(lots.geometry[0], avoid=[(sides[:4], sides.setback)]).area == BUILDABLE


def test_the_three_promises_hold_with_a_distance_for_each_obstacle():
    random = np.random.default_rng(1)
    for _ in range(10):
        plot = shapely.MultiPoint(random.uniform(0, 60, (8, 2))).convex_hull
        trees = geopandas.GeoDataFrame(
            {"crown": random.uniform(0, 6, 30)}, geometry=shapely.points(random.uniform(-20, 80, (30, 2)))
        )
        found = library.find(plot, avoid=[(trees, "@crown")], angle="any")
        rectangle = shapely.geometry.shape(found)
        assert plot.covers(rectangle) and (trees.distance(rectangle) >= trees.crown - 1e-7).all()
        assert found.upper_bound <= found.area * 1.001001
        # Shapely's circles lie within the true ones, so they leave slightly more room.
        free = plot.difference(trees.buffer(trees.crown, 64).union_all())
        assert library.find(free, angle="any").area == pytest.approx(found.area, rel=3e-3)


def test_the_given_crs_reaches_the_output(inrect, tmp_path):
    square = b"POLYGON((13.4 52.5,13.401 52.5,13.401 52.501,13.4 52.501,13.4 52.5))"
    assert inrect("find", "-", "--crs", "4258", "-o", "a.gpkg", stdin=square).only["area"] == pytest.approx(
        7556.8, 1e-4
    )
    assert geopandas.read_file(tmp_path / "a.gpkg").crs == "EPSG:4258"
    assert library.find_many([square.decode()], crs=4258).to_geodataframe().crs == "EPSG:4258"
    run = inrect("find", "-", "--crs", "4258", stdin=b"SRID=25832;POLYGON((0 0,2 0,2 3,0 3,0 0))")
    assert run.only["area"] == 6 and "only for inputs that declare no CRS" in run.stderr


def test_degrees_beside_a_region_without_a_crs_are_refused(inrect, tmp_path, lots, sides):
    sides.to_crs(4326).to_file(tmp_path / "sides.geojson")
    run = inrect("find", "-", "--obstacles", "sides.geojson", stdin=lots.geometry[0].wkt.encode())
    run.assert_refused("--crs")


@pytest.mark.parametrize(("of_lots", "of_sides"), [(25832, 4326), (25832, 31467), (4326, 25832), (3857, 25833)])
def test_sides_in_another_crs_keep_their_distances_and_their_lots(inrect, tmp_path, lots, sides, of_lots, of_sides):
    lots, sides = lots.to_crs(of_lots), sides.to_crs(4326).to_crs(of_sides)
    lots.to_file(tmp_path / "lots.gpkg")
    sides.to_file(tmp_path / "sides.gpkg")
    run = inrect("find", "lots.gpkg", "--avoid", "sides.gpkg=@setback", "--match", "lot", "--angle", "edges")
    areas = [one["area"] for one in run.results]
    assert areas == pytest.approx([BUILDABLE] * 3, rel=3e-3) and "sides.gpkg: transformed from" in run.stderr
    with pytest.warns(library.InputWarning, match="transformed from"):
        assert library.find_many(lots, avoid=[(sides, "@setback")], match="lot", angle="edges").area.tolist() == areas


def test_a_series_of_other_rows_is_never_given_to_the_regions(tmp_path, lots, sides):
    sides.to_file(tmp_path / "sides.gpkg")
    lots.to_file(tmp_path / "lots.gpkg")
    for regions, obstacles, distances in [
        (lots, tmp_path / "sides.gpkg", sides.setback),
        (lots, sides.dissolve("lot"), sides.setback),
        (lots, sides.union_all(), sides.setback),
        (lots, sides.buffer(50).union_all(), sides.setback),
        (lots, sides[:2], sides.setback[:3]),
        (lots, tmp_path / "sides.gpkg", sides.setback[:3]),
        (lots, tmp_path / "sides.gpkg", np.ones(3)),
        (lots, sides[:3].union_all(), sides.setback[:3]),
        (lots, sides[:2].geometry, sides.setback[:3].rename(None)),
        (str(tmp_path / "lots.gpkg"), sides[:3], np.ones(3)),
    ]:
        with pytest.raises(library.OptionError, match="could belong to the obstacles or to the regions"):
            library.find_many(regions, avoid=[(obstacles, distances)])


def test_a_level_of_the_index_and_a_row_have_the_column_to_match(lots, sides):
    options = {"match": "lot", "obstacles": sides}
    indexed = sides.set_index(["lot", "setback"])
    assert library.find_many(lots, avoid=[(indexed, "@setback")], **options).area.tolist() == [BUILDABLE] * 3
    assert library.find_many(lots, avoid=[(indexed, pd.Series([0, 0, 1], lots.index))], **options).area.tolist() == [
        600,
        600,
        504,
    ]
    assert library.find_many(lots, avoid=[(sides.iloc[1], 2)], **options).area.tolist() == [540, 600, 600]


def test_obstacles_that_would_miss_their_region_are_refused(inrect, tmp_path, lots, sides):
    degrees = sides.to_crs(4326)
    local = shapely.box(0, 0, 30, 20)
    for region, obstacles in [(lots.iloc[0], degrees), (lots[:1].geometry.item(), degrees.geometry), (local, degrees)]:
        with pytest.raises(library.OptionError, match="the region has no CRS"):
            library.find(region, avoid=[(obstacles, 3)])
    with pytest.raises(library.OptionError, match="look like longitude and latitude"):
        library.find_many(lots, avoid=[(list(degrees.geometry), 3)])
    with pytest.raises(library.InputError, match="in both EPSG:25832 and EPSG:25833"):
        library.find(lots.geometry[0], avoid=[(sides, 1), (sides.to_crs(25833), 1)])

    lots.to_crs(3857).to_file(tmp_path / "lots.gpkg")
    degrees.to_wkt().to_csv(tmp_path / "sides.csv")
    for name, frame in [("sides", degrees), ("lots", lots.to_crs(4326))]:
        (tmp_path / f"{name}.geojson").write_text(frame.to_json())
    for arguments in [
        "lots.gpkg --obstacles sides.csv --crs 25832",
        "lots.gpkg --obstacles sides.geojson --planar",
        "lots.geojson --crs 25832",
    ]:
        inrect("find", *arguments.split()).assert_refused("look like longitude and latitude")


def test_a_drawing_in_feet_stays_in_place_on_a_state_plane(inrect, tmp_path):
    drawing = ezdxf.new(units=ezdxf.units.FT)
    drawing.modelspace().add_line((1_000_080, 199_000), (1_000_080, 201_000))
    drawing.saveas(tmp_path / "fence.dxf")
    lot = b"SRID=2263;" + shapely.box(1e6, 2e5, 1e6 + 100, 2e5 + 50).wkt.encode()
    assert inrect("find", "-", "--obstacles", "fence.dxf", stdin=lot).only["width"] == 80


def test_regions_without_an_index_refuse_a_series_that_was_sorted(tmp_path, lots):
    lots.to_file(tmp_path / "lots.gpkg")
    setbacks = pd.Series([1, 2, 3])
    results = library.find_many(tmp_path / "lots.gpkg", clearance=setbacks)
    assert results.width.tolist() == [18, 16, 14]
    with pytest.raises(library.OptionError, match="no index"):
        library.find_many(tmp_path / "lots.gpkg", clearance=setbacks[::-1])
    with pytest.raises(library.OptionError, match="no index"):
        results.to_geodataframe(columns_of=lots[::-1])


def test_small_numbers_in_a_given_projection_raise_no_doubt():
    assert library.find(shapely.box(0, 0, 30, 10), obstacles=shapely.Point(20, 5), crs=25832).area == 200
    plots = geopandas.GeoSeries([shapely.box(-200, -100, 200, 100), shapely.box(0, 100, 60, 160)], crs=25832)
    assert library.find_many(plots, obstacles=shapely.Point(20, 20)).area.tolist() == [48000, 3600]


def test_a_column_of_the_regions_is_theirs_beside_fewer_obstacles(lots):
    front = geopandas.GeoSeries([shapely.LineString([(5e5, 55e5), (5e5 + 60, 55e5)])], crs=lots.crs)
    lots = lots.assign(setback=[1, 2, 3])
    assert library.find_many(lots, avoid=[(front, 2 * lots.setback)]).height.tolist() == [28, 26, 24]


SHED = shapely.box(10.0004, 50.0004, 10.0005, 50.0005)


@pytest.mark.parametrize(
    ("region", "obstacle", "crs", "name"),
    [
        (shapely.box(0, 0, 30, 20), SHED, 4326, "a.geojson"),
        (shapely.box(200, 200, 400, 400), SHED.centroid, 4326, "a.geojson"),
        (shapely.box(5e5, 55e5, 5e5 + 30, 55e5 + 20), shapely.LineString([(9, 49), (10, 50)]), 4326, "a.geojson"),
        (shapely.box(9, 49, 11, 51), SHED, 4326, "a.gpkg"),
        (shapely.box(9, 49, 11, 51), SHED, 32632, "a.gpkg"),
    ],
)
def test_obstacles_on_the_globe_are_refused_beside_a_region_that_may_not_be(
    inrect, tmp_path, region, obstacle, crs, name
):
    layer = geopandas.GeoSeries([obstacle], crs=4326).to_crs(crs)
    layer.to_file(tmp_path / name, **({"RFC7946": "YES"} if name.endswith("json") else {}))
    inrect("find", "-", "--obstacles", name, stdin=region.wkt.encode()).assert_refused("--crs")
    assert inrect("find", "-", "--obstacles", name, stdin=b"POLYGON EMPTY").status == 1


def test_python_refuses_a_plot_in_degrees_beside_obstacles_with_a_crs():
    plot, sheds = shapely.box(10, 50, 10.001, 50.001), geopandas.GeoSeries([SHED], crs=4326)
    for layer in sheds, sheds.to_crs(32632):
        with pytest.raises(library.OptionError, match="the region has no CRS"):
            library.find(plot, obstacles=layer)
    assert library.find(plot, obstacles=sheds, crs=4326).area == pytest.approx(71.7 * 111.2 / 2, rel=0.01)
    with pytest.raises(library.OptionError, match="look like longitude and latitude"):
        library.find(shapely.box(200, 200, 400, 400), obstacles=SHED, crs=27700)
    with pytest.warns(library.InputWarning, match="no obstacle comes near"):
        assert library.find(shapely.box(0, 0, 30, 20), obstacles=sheds[:0]).area == 600


def test_numbers_alone_tell_degrees_from_a_map_but_not_from_a_local_site(inrect, tmp_path):
    with pytest.raises(library.OptionError, match="look like longitude and latitude"):
        library.find(shapely.box(5e5, 55e5, 5e5 + 30, 55e5 + 20), obstacles=SHED)
    (tmp_path / "post.geojson").write_text(shapely.to_geojson(shapely.Point(10, 10)))
    hall = shapely.box(-200, -100, 200, 100).wkt.encode()
    assert inrect("find", "-", "--obstacles", "post.geojson", stdin=hall).only["area"] == 44000


@pytest.mark.parametrize(
    "region, obstacle",
    [
        (shapely.box(10, 50, 10.001, 50.001), shapely.box(571670, 5539120, 571700, 5539160)),
        (shapely.box(10, 0.1, 10.001, 0.101), shapely.Point(611280, 1105)),
        (shapely.box(13, 52, 14, 53), shapely.Point(390000, 5820000)),
        (shapely.box(2e4, 3e4, 2e4 + 99, 3e4 + 99), shapely.MultiPoint([(13.40512, 52.52011), (0, 0)])),
        (shapely.box(32.4, -0.1, 32.6, 0.2), shapely.box(444362, 5527, 449926, 8843)),
        (shapely.box(10, 50, 10.001, 50.001), shapely.MultiPoint([(0, 0), (571670, 5539120)])),
        (shapely.box(-3016, -33283, -2926, -33172), shapely.LineString([(139.71, 35.7), (139.91, 35.7)])),
        (shapely.box(614e3, 2355e3, 615e3, 2356e3), shapely.Point(202.1003, 21.3003)),
        (shapely.box(552e3, 4172e3, 553e3, 4173e3), shapely.Point(37.7003, -122.3997)),
        (shapely.box(5000, 5000, 5030, 5020), shapely.Point(10.0005, 50.0005)),
        (shapely.box(2e4, 3e4, 2e4 + 99, 3e4 + 99), shapely.LineString([(103.6, 1.3), (103.9, 1.3)])),
    ],
)
def test_degrees_beside_a_map_are_refused_though_neither_has_a_crs(inrect, tmp_path, region, obstacle):
    for name, geometry in ("region", region), ("obstacle", obstacle):
        (tmp_path / name).write_text(geometry.wkt)
    for regions in ["region"], ["region", "region"]:
        run = inrect("find", *regions, "--obstacles", "obstacle", "-o", "out.gpkg", "--overwrite")
        assert run.status == 2 and "longitude and latitude" in run.stderr
    assert not any(result.get("area") for result in inrect("find", "region", "--obstacles", "obstacle").results)
    with pytest.raises(library.OptionError, match="longitude and latitude"):
        library.find_many([region], obstacles=obstacle)
    with pytest.raises(library.OptionError, match="longitude and latitude.*geographic=False"):
        library.find(region, obstacles=obstacle)
    with pytest.warns(library.InputWarning, match="no obstacle comes near"):
        assert library.find(region, obstacles=obstacle, geographic=False).area == pytest.approx(region.area)


def test_results_are_held_back_until_the_obstacles_have_come_near(inrect, tmp_path):
    (tmp_path / "post.wkt").write_text("POINT(12.345 6.789)")
    fields = [shapely.box(x, 0, x + 100, 50).wkt for x in range(9000, -1, -100)]
    for count, found in (80, 0), (91, 91):
        run = inrect("find", "-", "--obstacles", "post.wkt", "--threads", "1", stdin="\n".join(fields[:count]).encode())
        assert [result["feature"] for result in run.results if "area" in result] == list(range(found))


def test_a_long_drawing_may_have_all_its_obstacles_near_the_origin():
    rooms = [shapely.box(x, 0, x + 5000, 5000) for x in (0, 200_000)]
    assert library.find_many(rooms, obstacles=shapely.box(10, 10, 80, 80)).area.tolist() == [4920 * 5000, 5000**2]
    fields = [shapely.box(x, 0, x + 100, 50) for x in range(1400, -1, -100)]
    assert library.find_many(fields, obstacles=shapely.Point(12.345, 6.789)).area[-2:].tolist() == [5000, 4382.75]
    with pytest.raises(library.OptionError, match="look like longitude and latitude"):
        road = shapely.LineString([(103.6, 1.3), (103.9, 1.3)])
        library.find_many(geopandas.GeoSeries([shapely.box(2e4, 3e4, 2e4 + 99, 3e4 + 99)], crs=3414), obstacles=road)
