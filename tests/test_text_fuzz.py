"""Seeded damage to the text formats: any outcome but a crash."""

import random

import pytest

SAMPLES = {
    "grid": ("find", b"Title\r\n1;0;1\r\n1;1;1\r\n"),
    "board": ("flip", b'{"WBB",\n "BWW"}'),
    "tiles": ("corners", b"x,y\n0,0\n8,0\n8,2\n3,2\n3,5\n0,5\n"),
    "ring": ("find", b"0;0\n10,5;0\n10;6\n0;6\n"),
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
    *(bytes([byte]) for byte in b'\0\r\n ,;."\\()[]{}:'),
]


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_text_never_crashes(inrect, name):
    (command, whole), rng = SAMPLES[name], random.Random(1)
    assert inrect(command, "-", stdin=whole).status == 0
    for _ in range(150):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(damaged) + 1)
            damaged[start : start + rng.choice([0, 1, 1, 5])] = rng.choice(PIECES)
        assert inrect(command, "-", stdin=damaged).status in (0, 1, 2), damaged
