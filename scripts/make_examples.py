"""Writes the generated files of examples/. Needs NumPy, Pillow and pyproj."""

import json
import math
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image
from pyproj import Transformer

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def slotted_circle() -> str:
    """A jagged circle of 496 tiles with a slot cut almost through it, like the inputs of the puzzle."""
    rng = random.Random(9)
    steps = 246
    points = []
    for step in range(steps):
        angle = 2 * math.pi * (step + 0.5) / steps
        radius = 48_000 + rng.randint(-550, 550)
        points.append((round(50_000 + radius * math.cos(angle)), round(50_000 + radius * math.sin(angle))))
    half = steps // 2
    points[half:half] = [(94_700, 48_900), (points[half][0] + 60, 48_900)]
    tiles = []
    for (x, y), (_, next_y) in zip(points, points[1:] + points[:1], strict=True):
        tiles += [(x, y), (x, next_y)]
    tiles[2 * half - 1 : 2 * half + 1] = [(points[half - 1][0], 51_100), (94_700, 51_100)]
    tiles[2 * half + 2] = (points[half + 1][0], 48_900)
    return "".join(f"{x},{y}\n" for x, y in tiles)


def panorama_mask() -> np.ndarray:
    """Four frames, each bulging as after a spherical warp, a little out of line."""
    down, across = np.mgrid[0:1:600j, 0:1:1800j]
    inside = np.zeros(down.shape, dtype=bool)
    for frame, (shift, tilt) in enumerate([(0.035, 0.10), (-0.03, -0.04), (0.02, 0.06), (-0.035, -0.12)]):
        x, y = (across - 0.17 - 0.22 * frame) / 0.155, down - 0.5 - shift
        inside |= (abs(x + tilt * y) < 1) & (abs(y - 0.15 * tilt * x) < 0.45 - 0.1 * x * x)
    return inside


def blobs_mask() -> np.ndarray:
    """Three separate shapes: a tilted ellipse, a ring and a wedge."""
    y, x = np.mgrid[0:300, 0:720]
    ellipse = ((x - 150) * 0.8 - (y - 150) * 0.6) ** 2 / 160**2 + ((x - 150) * 0.6 + (y - 150) * 0.8) ** 2 / 62**2 < 1
    ring = (np.hypot(x - 400, y - 160) < 105) & (np.hypot(x - 430, y - 140) > 30)
    wedge = (x < 700) & (y < 270) & (3 * (x - 530) + 2 * (y - 270) > 0)
    return np.asarray(ellipse | ring | wedge)


Ring = list[tuple[float, float]]


def layer(features: list[tuple[dict[str, object], Ring]]) -> str:
    """GeoJSON with a feature on each line, moved out of the range of longitude and latitude."""
    lines = [
        json.dumps(
            {
                "type": "Feature",
                "properties": properties,
                "geometry": {"type": "Polygon", "coordinates": [[shifted(point) for point in (*ring, ring[0])]]},
            }
        )
        for properties, ring in features
    ]
    return '{"type": "FeatureCollection", "features": [\n' + ",\n".join(lines) + "\n]}\n"


def shifted(point: tuple[float, float]) -> tuple[float, float]:
    return round(1000 + point[0], 1), round(1000 + point[1], 1)


def street() -> dict[str, str]:
    """Plots with a house each, on both sides of a bend."""

    def at(along: float, across: float) -> tuple[float, float]:
        return (220 + across) * math.sin(along / 220), (220 + across) * math.cos(along / 220) - 220

    rng = random.Random(4)
    plots: list[tuple[dict[str, object], Ring]] = []
    houses: list[tuple[dict[str, object], Ring]] = []
    stops = [-70, -46, -27, 0, 21, 48, 70]
    for index, (left, right) in enumerate(pairwise(stops)):
        for side in (1, -1):
            depths = [side * (4 + rng.uniform(28, 40)) for _ in range(2)]
            ring = [at(left, 4 * side), at(right, 4 * side), at(right, depths[0]), at(left, depths[1])]
            plots.append(({"name": f"Bend {2 * index + (1 if side > 0 else 2)}"}, ring))
            start, front = rng.uniform(left + 3, right - 13), rng.uniform(9, 16)
            corners = [(0, 0), (10, 0), (10, 9), (0, 9)]
            houses.append(({}, [at(start + along, side * (front + across)) for along, across in corners]))
    line = ", ".join("{} {}".format(*shifted(at(along, 0))) for along in stops)
    return {"plots.geojson": layer(plots), "houses.geojson": layer(houses), "street.wkt": f"LINESTRING ({line})\n"}


def from_three_publishers(street_files: dict[str, str]) -> dict[str, str]:
    """The same street as lots in UTM, their sides as a table without a CRS, and houses in longitude and latitude."""
    lots, houses = (json.loads(street_files[name]) for name in ("plots.geojson", "houses.geojson"))
    for feature in (*lots["features"], *houses["features"]):
        (ring,) = feature["geometry"]["coordinates"]
        ring[:] = [[round(x + 499_000, 1), round(y + 5_599_000, 1)] for x, y in ring]
    to_degrees = Transformer.from_crs(25832, 4326, always_xy=True)
    for feature in houses["features"]:
        (ring,) = feature["geometry"]["coordinates"]
        ring[:] = [[round(degrees, 8) for degrees in to_degrees.transform(*point)] for point in ring]
    rows = ["name,side,setback,wkt"]
    for feature in lots["features"]:
        edges = pairwise(feature["geometry"]["coordinates"][0])
        for (side, setback), edge in zip([("front", 6), ("side", 1.5), ("rear", 3), ("side", 1.5)], edges, strict=True):
            line = ", ".join(f"{x} {y}" for x, y in edge)
            rows.append(f'{feature["properties"]["name"]},{side},{setback},"LINESTRING ({line})"')
    lots["crs"] = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::25832"}}
    texts = {"lots.geojson": json.dumps(lots), "buildings.geojson": json.dumps(houses), "sides.csv": "\n".join(rows)}
    return {name: text.replace('{"type": "Feature",', '\n{"type": "Feature",') + "\n" for name, text in texts.items()}


def islands() -> str:
    """Each with its name, and the size of that name's label."""
    rng = random.Random(2)
    features: list[tuple[dict[str, object], Ring]] = []
    places = [("Great Heron", -16, 0, 46), ("Ait", 78, 28, 22), ("Long Skerry", 150, 8, 42), ("Holm", 76, -24, 24)]
    for name, x, y, radius in places:
        phases = [rng.uniform(0, 7) for _ in range(4)]
        turns = [math.tau * step / 48 for step in range(48)]
        waves = [
            sum(math.sin((2 + k) * turn + phase) / (5 + 3 * k) for k, phase in enumerate(phases)) for turn in turns
        ]
        ring = [
            (x + radius * (1 + wave) * math.cos(turn), y + 0.75 * radius * (1 + wave) * math.sin(turn))
            for turn, wave in zip(turns, waves, strict=True)
        ]
        features.append(({"name": name, "w": 4 * len(name), "h": 7}, ring))
    return layer(features)


def continents() -> str:
    """Invented lands in longitude and latitude, clockwise as d3 needs them. Two cross the antimeridian."""
    rng = random.Random(4)
    features = []
    places = [
        ("Borealia", 178, 52, 19),
        ("Meridia", -176, 4, 20),
        ("Westmark", 124, 18, 22),
        ("Eastholm", -118, 22, 24),
        ("Austra", 146, -28, 15),
        ("Tern", -146, -26, 13),
        ("Farside", 5, 0, 25),
    ]
    for name, lon, lat, radius in places:
        phases = [rng.uniform(0, 7) for _ in range(6)]
        ring = []
        for angle in (-math.tau * step / 60 for step in range(60)):
            wave = sum(math.sin((2 + k) * angle + phase) / (6 + 4 * k) for k, phase in enumerate(phases))
            y = lat + 0.85 * radius * (1 + wave) * math.sin(angle)
            x = lon + radius * (1 + wave) * math.cos(angle) / math.cos(math.radians(lat))
            ring.append([round((x + 180) % 360 - 180, 1), round(y, 1)])
        geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        features.append(json.dumps({"type": "Feature", "properties": {"name": name}, "geometry": geometry}))
    return '{"type": "FeatureCollection", "features": [\n' + ",\n".join(features) + "\n]}\n"


def tilted_photo() -> Image.Image:
    """Hills under an evening sky, turned on a black ground."""
    y, x = np.mgrid[:420, :640] / 420
    pixels = np.array([250, 214, 165]) + (0.6 - y)[..., None] * np.array([-260, -110, 80])
    sun = np.clip((0.085 - np.hypot(x - 1.05, y - 0.4)) * 300, 0, 1)[..., None]
    pixels += sun * (np.array([255, 243, 205]) - pixels)
    for ridge, colour in enumerate([(140, 140, 170), (92, 115, 140), (58, 98, 100), (44, 80, 62)]):
        top = 0.5 + 0.11 * ridge + 0.05 * np.sin((4 - ridge / 2) * x + 2 * ridge) + 0.018 * np.sin(13 * x + ridge)
        pixels += np.clip((y - top) * 420, 0, 1)[..., None] * (np.array(colour) - pixels)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).rotate(7, Image.Resampling.BICUBIC, expand=True)


def cell() -> list[Image.Image]:
    """The slices of a segmented cell, which is a bent ellipsoid with a hollow."""
    z, y, x = np.mgrid[-1:1:48j, -1:1:96j, -1:1:128j]
    body = (x / 0.92) ** 2 + ((y - 0.3 * x**2 + 0.1) / 0.8) ** 2 + ((z + 0.2 * x) / 0.85) ** 2 < 1
    hollow = ((x - 0.5) / 0.17) ** 2 + ((y - 0.1) / 0.25) ** 2 + (z / 0.35) ** 2 < 1
    return [Image.fromarray(plane) for plane in body & ~hollow]


if __name__ == "__main__":
    (EXAMPLES / "slotted-circle.txt").write_text(slotted_circle())
    for file, text in {**street(), **from_three_publishers(street()), "islands.geojson": islands()}.items():
        (EXAMPLES / file).write_text(text)
    (EXAMPLES / "continents.geojson").write_text(continents())
    Image.fromarray(panorama_mask()).save(EXAMPLES / "panorama-mask.png")
    Image.fromarray(blobs_mask()).save(EXAMPLES / "blobs.png")
    tilted_photo().save(EXAMPLES / "tilted.jpg", quality=85)
    first, *others = cell()
    first.save(EXAMPLES / "volumes/cell.tif", save_all=True, append_images=others, compression="tiff_adobe_deflate")
