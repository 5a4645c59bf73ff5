"""GeoParquet in and out, against GeoPandas, pyarrow, GDAL and DuckDB."""

import base64
import datetime as dt
import json
import uuid
from decimal import Decimal

import duckdb
import geopandas
import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
import pyproj
import pytest
import shapely
from shapely import box

PLOTS = [box(500000, 5600000, 500010, 5600006), None, box(500020, 5600000, 500024, 5600005)]
AREAS = [60, 0, 20]
OWN_CRS = "+proj=lcc +lat_1=45 +lat_2=49 +lat_0=44 +lon_0=7.25 +x_0=1000 +ellps=bessel +units=us-ft"


def areas(run):
    return [result["area"] for result in run.results]


def write(path, columns=None, geometries=PLOTS, described=None, **options):
    """Writes GeoParquet with pyarrow alone. `described` is the metadata of the geometry column."""
    described = {"encoding": "WKB", **({"crs": None} if described is None else described)}
    geo = {"version": "1.0.0", "primary_column": "geometry", "columns": {"geometry": described}}
    table = pa.table({**(columns or {}), "geometry": pa.array(shapely.to_wkb(geometries), pa.binary())})
    pq.write_table(table.replace_schema_metadata({"geo": json.dumps(geo)}), path, **options)


@pytest.mark.parametrize("compression", ["none", "snappy", "gzip", "zstd", "lz4"])
@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_codecs_and_pages(inrect, tmp_path, compression, version):
    plots = [box(0, 0, 1 + n, 2) for n in range(700)]
    names = [None if n % 7 == 0 else f"plot {n}" for n in range(700)]
    lists = [list(range(n % 5)) for n in range(700)]
    encodings = {"name": "DELTA_BYTE_ARRAY", "geometry": "DELTA_LENGTH_BYTE_ARRAY"}
    options = {"compression": compression, "data_page_version": version, "row_group_size": 400, "write_batch_size": 150}
    options |= {"data_page_size": 100, "use_dictionary": ["list"], "column_encoding": encodings}
    write(tmp_path / "in", {"name": names, "list": lists}, plots, write_page_checksum=True, **options)
    assert areas(inrect("find", "in", "-o", "out.parquet")) == [plot.area for plot in plots]
    found = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert found["name"] == names and [json.loads(text) for text in found["list"]] == lists


@pytest.mark.parametrize("multi", [False, True])
def test_geoarrow_gives_what_wkb_gives(inrect, tmp_path, multi):
    holed = box(0, 0, 10, 6).difference(box(1, 1, 2, 2))
    shapes = [holed, None, shapely.Polygon(), shapely.MultiPolygon([holed, box(20, 0, 29, 9)]) if multi else holed]
    sloped = shapely.transform(shapely.force_3d(shapes), lambda p: p + p[:, [1]] * [0, 0, 0.75], include_z=True)
    frame = geopandas.GeoDataFrame(geometry=sloped, crs=25832)
    found = []
    for encoding in ["WKB", "geoarrow"]:
        frame.to_parquet(tmp_path / "in", geometry_encoding=encoding)
        found.append([areas(inrect("find", "in", *flags)) for flags in [[], ["--slope", "z"]]])
    assert found[0] == found[1] and found[0][0] == [48, 0, 0, 81 if multi else 48]
    assert found[0][1][0] == pytest.approx(60)


@pytest.mark.parametrize("encoding", ["WKB", "geoarrow"])
@pytest.mark.parametrize(
    "wkt",
    ["POINT (3 3)", "MULTIPOINT (1 1, 3 3)", "LINESTRING (3 0, 3 6)", "MULTILINESTRING ((3 0, 3 6), (30 0, 30 3))"],
)
def test_obstacles_from_standard_input(inrect, tmp_path, encoding, wkt):
    write(tmp_path / "plot", geometries=[box(0, 0, 10, 6)])
    frame = geopandas.GeoDataFrame(geometry=[shapely.from_wkt(wkt), None])
    frame.to_parquet(tmp_path / "in", geometry_encoding=encoding)
    assert inrect("find", "plot", "--obstacles", "-", stdin=(tmp_path / "in").read_bytes()).only["area"] == 42


def test_attributes_keep_their_types(inrect, tmp_path):
    moment = dt.datetime(1969, 2, 28, 1, 2, 3, 456789)
    kept = {
        "flag": pa.array([True, None, False]),
        "signed": pa.array([-(2**63), None, 2**63 - 1]),
        "unsigned": pa.array([2**64 - 1, None, 0], pa.uint64()),
        "real": pa.array([0.1, None, float("inf")]),
        "price": pa.array([Decimal("-0.05"), None, Decimal("1234567.80")], pa.decimal128(9, 2)),
        "long": pa.array([Decimal("-" + "9" * 28 + ".0000000001"), None, 0], pa.decimal128(38, 10)),
        "day": pa.array([moment.date(), None, dt.date(9999, 12, 31)]),
        "local": pa.array([moment, None, moment], pa.timestamp("us")),
        "zoned": pa.array([1, None, -1], pa.timestamp("ns", "UTC")),
        "bytes": pa.array([b"\0\xff", None, b""]),
        "text": pa.array(["é", None, ""]),
    }
    nested = [[{"a": [1, None], "b": None}, None, {"a": [], "b": {"c": "x"}}], None, []]
    as_text = {
        "nested": pa.array(nested),
        "map": pa.array([[("k", 1.5)], None, []], pa.map_(pa.string(), pa.float64())),
        "time": pa.array([moment.time(), None, dt.time(0)]),
        "uuid": pa.array([uuid.UUID(int=255).bytes, None, None], pa.uuid()),
    }
    write(tmp_path / "in", kept | as_text)
    for name in ["out.geoparquet", "out.geojson", "out.gpkg"]:
        assert areas(inrect("find", "in", "-o", name)) == AREAS
    found = pq.read_table(tmp_path / "out.geoparquet")
    assert found.select(list(kept)).equals(pa.table(kept))
    assert found["time"].to_pylist() == ["01:02:03.456789", None, "00:00:00"]
    assert found["uuid"][0].as_py() == str(uuid.UUID(int=255))
    rows = [one["properties"] for one in json.loads((tmp_path / "out.geojson").read_text())["features"]]
    assert [row["nested"] for row in rows] == nested and [row["map"] for row in rows] == [{"k": 1.5}, None, {}]
    assert rows[0]["price"] == -0.05 and base64.b64decode(rows[0]["bytes"]) == b"\0\xff"
    row = pyogrio.read_dataframe(tmp_path / "out.gpkg").iloc[0]
    assert (row["unsigned"], row["price"], row["long"]) == (str(2**64 - 1), -0.05, str(kept["long"][0]))


def test_the_index_is_the_id_and_layer_names_a_column(inrect, tmp_path):
    frame = geopandas.GeoDataFrame({"n": [1, 2, 3]}, geometry=PLOTS, crs=25832).set_axis([7, 3, 9])
    frame["yard"] = frame.buffer(1, join_style="mitre")
    frame.to_parquet(tmp_path / "in", write_covering_bbox=True)
    run = inrect("find", "in", "-o", "out.parquet")
    assert areas(run) == AREAS and [result["id"] for result in run.results] == [7, 3, 9]
    found = geopandas.read_parquet(tmp_path / "out.parquet")
    assert list(found)[:4] == ["id", "n", "yard", "rect_area"] and found.area.fillna(0).tolist() == AREAS
    assert areas(inrect("find", "in", "--layer", "yard")) == [96, 0, 42]
    inrect("find", "in", "--layer", "n").assert_refused('no geometry column "n"')


def test_a_missing_crs_is_wgs84_and_a_null_one_is_none(inrect, tmp_path):
    write(tmp_path / "missing", geometries=[box(0, 0, 0.001, 0.001)], described={})
    assert inrect("find", "missing", "-o", "wgs.parquet").only["area"] == pytest.approx(111.32 * 110.574, rel=1e-3)
    assert geopandas.read_parquet(tmp_path / "wgs.parquet").crs == "OGC:CRS84"
    write(tmp_path / "null", geometries=[box(0, 0, 2, 3)])
    assert inrect("find", "null", "-o", "out.parquet").only["area"] == 6
    assert geopandas.read_parquet(tmp_path / "out.parquet").crs is None


@pytest.mark.parametrize("source", ["in.parquet", "in.gpkg", "in.shp", "in.fgb"])
@pytest.mark.parametrize("name", [4326, 3857, 25832, 31467, 2263, 2056, 27572, OWN_CRS])
def test_other_programs_read_the_same_crs(inrect, tmp_path, source, name):
    frame = geopandas.GeoDataFrame(geometry=[box(7, 50, 7.01, 50.01)], crs=name)
    frame.to_parquet(tmp_path / source) if source == "in.parquet" else frame.to_file(tmp_path / source)
    first = inrect("find", source, "-o", "out.parquet").only
    found = geopandas.read_parquet(tmp_path / "out.parquet").crs
    given = frame.crs if source == "in.parquet" else pyogrio.read_dataframe(tmp_path / source).crs
    assert found.equals(given) and found.to_epsg() == frame.crs.to_epsg()
    assert inrect("find", "out.parquet").only["area"] == pytest.approx(first["area"], rel=1e-3)


@pytest.mark.parametrize("name", [7415, 3413, "ESRI:54009", OWN_CRS + " +towgs84=1,2,3,0.4,0.5,0.6,7"])
def test_a_definition_without_an_id_is_kept(inrect, tmp_path, name):
    crs = pyproj.CRS(name)
    definition = {key: value for key, value in crs.to_json_dict().items() if key != "id"}
    write(tmp_path / "in", described={"crs": definition})
    for output in ["out.parquet", "out.gpkg"]:
        assert areas(inrect("find", "in", "-o", output)) == AREAS
    assert geopandas.read_parquet(tmp_path / "out.parquet").crs.equals(crs)
    assert pyogrio.read_dataframe(tmp_path / "out.gpkg").crs.equals(crs)


@pytest.mark.parametrize("version", ["V1", "V2", "NONE"])
def test_duckdb_reads_and_writes(inrect, tmp_path, version):
    geopandas.GeoDataFrame(geometry=PLOTS, crs=2263).to_parquet(tmp_path / "first.parquet")
    query = f"SELECT * FROM '{tmp_path}/first.parquet'"
    duckdb.sql(f"COPY ({query}) TO '{tmp_path}/in' (FORMAT parquet, GEOPARQUET_VERSION '{version}')")
    run = inrect("find", "in", "-o", "out.parquet")
    assert areas(run) == AREAS and run.results[0]["units"] == "us-ft"
    rows = duckdb.sql(f"SELECT ST_AsWKB(geometry), ST_CRS(geometry) FROM '{tmp_path}/out.parquet'").fetchall()
    assert shapely.from_wkb(rows[0][0]).equals(PLOTS[0]) and pyproj.CRS(rows[0][1]).to_epsg() == 2263


def test_refusals(inrect, tmp_path):
    rotated_pole = pyproj.CRS("+proj=ob_tran +o_proj=longlat +o_lat_p=40 +lon_0=10 +ellps=WGS84").to_json_dict()
    for options, words in [
        ({"described": {"edges": "spherical"}}, "spherical"),
        ({"described": {"crs": rotated_pole}}, "its CRS has no id"),
        ({"described": {"encoding": "polygon"}}, "lists of x and y"),
        ({"compression": "brotli"}, "Brotli"),
    ]:
        write(tmp_path / "in", **options)
        inrect("find", "in").assert_refused(words)
    pq.write_table(pa.table({"a": [1]}), tmp_path / "plain")
    inrect("find", "plain").assert_refused("not GeoParquet")
    inrect("find", "-", stdin=(tmp_path / "in").read_bytes()[:-9]).assert_refused("cut off")
    write(tmp_path / "in")
    inrect("find", "in", "--max-vertices", "4").assert_refused("--max-vertices")
    write(tmp_path / "in", described={"crs": {"id": {"authority": "IGNF", "code": "LAMB93"}}})
    inrect("find", "in", "--planar", "-o", "out.parquet").assert_refused("needs a definition of IGNF:LAMB93")
    assert not (tmp_path / "out.parquet").exists()


def test_a_damaged_page_is_an_error_without_a_panic(inrect, tmp_path):
    write(tmp_path / "in", {"list": [[1, 2], None, [3]]}, compression="none")
    good = (tmp_path / "in").read_bytes()
    names = []
    for place in range(5, len(good) - 8 - int.from_bytes(good[-8:-4], "little")):
        names.append(f"{place}.parquet")
        (tmp_path / names[-1]).write_bytes(good[:place] + b"\x7e" + good[place + 1 :])
    run = inrect("find", *names, "-o", "out.csv")
    refused = {result["source"] for result in run.results if "damaged" in result.get("error", "")}
    assert run.status == 2 and "panicked" not in run.stderr and len(refused) > 20
    assert {result["source"] for result in run.results} == set(names)


@pytest.mark.parametrize("lots", [range(101, 1101), range(3000, 0, -3)])
def test_an_index_that_pandas_stores_as_a_range_is_kept(inrect, tmp_path, lots):
    frame = geopandas.GeoDataFrame(geometry=[box(0, 0, 1, 1)] * 1000, index=pandas.RangeIndex.from_range(lots))
    frame.to_parquet(tmp_path / "unnamed.parquet")
    assert [result["id"] for result in inrect("find", "unnamed.parquet").results] == list(lots)
    frame.rename_axis("lot").to_parquet(tmp_path / "named.parquet")
    inrect("find", "named.parquet", "-o", "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["lot"].to_pylist() == list(lots)


@pytest.mark.parametrize("code", [3167, 2062, 9311, 2163, 25832, 27700, 2056, 3035, 2180])
@pytest.mark.parametrize("source", ["a.geojson", "a.gpkg"])
def test_a_written_crs_puts_the_rectangle_in_its_place_or_is_refused(inrect, tmp_path, code, source):
    area = pyproj.CRS(code).area_of_use
    place = (area.east - 1, area.south + 1)
    x, y = pyproj.Proj(code)(*place)
    geopandas.GeoSeries([box(x, y, x + 10, y + 6)], crs=code).to_file(tmp_path / source)
    run = inrect("find", source, "-o", "out.parquet")
    if run.status == 2 and code in (3167, 2062, 9311, 2163):
        return run.assert_refused("there is none at hand")
    written = pyproj.Proj(geopandas.read_parquet(tmp_path / "out.parquet").crs)
    assert written(*place) == pytest.approx((x, y), abs=0.05)


def test_a_large_whole_number_among_reals_is_not_rounded_in_a_geopackage(inrect, tmp_path):
    for name, value in [("a", 2**53 + 1), ("b", 0.5)]:
        write(tmp_path / f"{name}.parquet", {"n": [value]}, PLOTS[:1])
    inrect("find", "a.parquet", "b.parquet", "-o", "out.gpkg")
    assert geopandas.read_file(tmp_path / "out.gpkg")["n"].tolist() == [str(2**53 + 1), "0.5"]


@pytest.mark.parametrize("unit", ["ms", "us", "ns"])
def test_durations_of_pandas_keep_their_unit(inrect, tmp_path, unit):
    waits = pandas.to_timedelta(["1 day", None, "-1.5 s"]).as_unit(unit)
    geopandas.GeoDataFrame({"wait": waits}, geometry=PLOTS).to_parquet(tmp_path / "a.parquet")
    inrect("find", "a.parquet", "-o", "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["wait"].to_pylist() == ["PT86400S", None, "-PT1.5S"]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_durations_of_arrow_keep_their_unit_at_any_depth(inrect, tmp_path, unit):
    kind, minute = pa.duration(unit), dt.timedelta(minutes=1)
    columns = {
        "wait": pa.array([minute], kind),
        "visit": pa.array([{"n": 60, "waits": [minute, None]}], pa.struct({"n": pa.int64(), "waits": pa.list_(kind)})),
        "by_day": pa.array([[("Monday", minute)]], pa.map_(pa.string(), kind)),
    }
    write(tmp_path / "a.parquet", columns, PLOTS[:1])
    inrect("find", "a.parquet", "-o", "out.parquet")
    [row] = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert row["wait"] == "PT60S"
    assert json.loads(row["visit"]) == {"n": 60, "waits": ["PT60S", None]}
    assert json.loads(row["by_day"]) == {"Monday": "PT60S"}


def test_columns_of_one_name_keep_their_own_units(inrect, tmp_path):
    columns = [pa.array([60]), pa.array([60], pa.duration("ms")), pa.array(shapely.to_wkb(PLOTS[:1]))]
    geo = {"primary_column": "geometry", "columns": {"geometry": {"encoding": "WKB", "crs": None}}}
    table = pa.Table.from_arrays(columns, ["x", "x", "geometry"], metadata={"geo": json.dumps(geo)})
    pq.write_table(table, tmp_path / "a.parquet")
    inrect("find", "a.parquet", "-o", "out.parquet")
    assert [column[0].as_py() for column in pq.read_table(tmp_path / "out.parquet").columns[:2]] == [60, "PT0.06S"]
