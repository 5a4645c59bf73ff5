"""Seeded damage to the text formats: any outcome but a crash."""

import os
import random

import pytest

SAMPLES = {
    "grid": ("find", b"Title\r\n1;0;1\r\n1;1;1\r\n"),
    "board": ("flip", b'{"WBB",\n "BWW"}'),
    "tiles": ("corners", b"x,y\n0,0\n8,0\n8,2\n3,2\n3,5\n0,5\n"),
    "ring": ("find", b"0;0\n10,5;0\n10;6\n0;6\n"),
    "brackets": ("find", b"p[4] = [[(0,0), V2(9f, 0), (9,9), (0, 9)], [1,1 2,1 2,2]] // a"),
    "objects": ("find", b'{"n":3,"p":[{"x":0,"y":0},{"y":0,"x":9},{"x":9,"y":9}]}'),
    "table": ("find", b"3\n,x,y,z\n0,0,0,1\n1,9,0,2\n2,9,9,\n"),
    "matrix": ("find", b"A = [1 1 0; 1 1 1];"),
    "floor": ("corners", b".#XX#.\n.X..X.\n.#X##.\n"),
    "curves": ("find", b"CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(9 0,0 9,-9 0),(-9 0,9 0)))"),
    "svg": (
        "find",
        b'<svg viewBox="0 0 9 9"><g id="a" transform="scale(2)"><path d="M0 0h9a5 5 0 0 1 0 9s-4 1-9 0zm1 1v1h1"/>'
        b'<rect width="9" height="5" rx="1"/></g><use href="#a" x="1"/></svg>',
    ),
    "kml": (
        "find",
        b"<kml><Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>0,0,0 1,0,0 1,1,0</coordinates>"
        b"</LinearRing></outerBoundaryIs></Polygon></Placemark></kml>",
    ),
    "wkt": ("find", b"SRID=4326;GEOMETRYCOLLECTION(POINT(1 1),\nPOLYGON Z((0 0 1,9 0 1,9 9 1,0 9 1),(1 1,2 1,2 2)))"),
    "geojson": (
        "find",
        b'{"crs":{"properties":{"name":"EPSG:3857"}},"features":[{"type":"Feature","id":1,"properties":{"a":"\\""},'
        b'"geometry":{"type":"MultiPolygon","coordinates":[[[[0,0],[9,0],[9,9,1],[0,9]],[[1,1],[2,1],[2,2]]]]}}]}',
    ),
}
PIECES = [
    b"",
    b"1e308",
    b"-",
    b"9",
    b"nan",
    b"\xff",
    "é".encode(),
    *(bytes([byte]) for byte in b'\0\r\n ,;."\\()[]{}:=#'),
]


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_text_never_crashes(inrect, name):
    (command, whole), rng = SAMPLES[name], random.Random(1)
    assert inrect(command, "-", stdin=whole).status == 0
    for _ in range(int(os.environ.get("INRECT_FUZZ_ROUNDS", "100"))):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(damaged) + 1)
            damaged[start : start + rng.choice([0, 1, 1, 5])] = rng.choice(PIECES)
        assert inrect(command, "-", stdin=damaged).status in (0, 1, 2), damaged
