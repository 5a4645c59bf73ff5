"""Writes the generated files of examples/. Needs NumPy and Pillow."""

import math
import random
from pathlib import Path

import numpy as np
from PIL import Image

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


if __name__ == "__main__":
    (EXAMPLES / "slotted-circle.txt").write_text(slotted_circle())
    Image.fromarray(panorama_mask()).save(EXAMPLES / "panorama-mask.png")
    Image.fromarray(blobs_mask()).save(EXAMPLES / "blobs.png")
