"""Writes the table of EPSG and ESRI codes from pyproj's database. Needs pyproj.

    cargo build --example crs && python scripts/make_crs_table.py target/debug/examples/crs

The example supplies kinds, checksums and hashes, so that the rules for them live only in Rust.

table.bin is four lists, each after its length. Whole numbers are LEB128, and reals are little-endian doubles.

    units     name, size in metres or radians
    figures   radius in metres, flattening, prime meridian in degrees
    profiles  kind, unit, figure, and 0 or the spacing of a cylinder with its scale and the y of its equator
    runs      gap since the last run, count of codes, profile, datum

fingerprints.bin tells whether two CRSs are the same. It has four bytes of checksum for each projected code, and then
one more list.

    names     hash of a datum's name less the hash before it, datum
"""

import json
import math
import re
import struct
import subprocess
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pyproj import CRS
from pyproj.database import query_crs_info
from pyproj.exceptions import CRSError

FOLDER = Path(__file__).resolve().parent.parent / "crates" / "inrect-data" / "src" / "crs"
# The two registers share one range of numbers.
STARTS = {"EPSG": 0, "ESRI": 1_000_000}
TYPES = {"GEOGRAPHIC_2D_CRS", "GEOGRAPHIC_3D_CRS", "PROJECTED_CRS", "COMPOUND_CRS"}

Item = TypeVar("Item", bound=Hashable)


@dataclass
class System:
    code: int
    kind: int
    unit: tuple[str, float]
    figure: tuple[float, float, float]
    checksum: int | None
    cylinder: bytes
    # The hashes of its datum's names, in each dialect of WKT.
    names: list[int]


@dataclass
class Run:
    first: int
    count: int
    profile: int
    datum: int
    checksums: bytes


def definitions(crs: CRS) -> Iterator[str]:
    yield crs.to_wkt()
    for dialect in "WKT1_GDAL", "WKT1_ESRI":
        with suppress(CRSError):
            wkt = crs.to_wkt(dialect)
            # A name for any datum would make one of them all.
            if not re.search(r'DATUM\["(D_)?unknown"', wkt, re.IGNORECASE):
                yield wkt


def ask(example: str, texts: Iterable[str]) -> dict[str, Any]:
    questions = sorted(set(texts))
    lines = "".join(f"entry\t{text}\n" for text in questions)
    done = subprocess.run([example], input=lines, capture_output=True, encoding="utf-8", check=True)
    return dict(zip(questions, map(json.loads, done.stdout.splitlines()), strict=True))


def figure_of(crs: CRS) -> tuple[float, float, float]:
    ellipsoid, meridian = crs.ellipsoid, crs.prime_meridian
    assert ellipsoid is not None and meridian is not None
    flattening = 1 / ellipsoid.inverse_flattening if ellipsoid.inverse_flattening else 0.0
    radians = meridian.longitude * float(meridian.unit_conversion_factor)
    return ellipsoid.semi_major_metre, flattening, math.degrees(radians)


def read_systems(example: str) -> list[System]:
    found: dict[int, tuple[CRS, list[str]]] = {}
    for authority, start in STARTS.items():
        for info in query_crs_info(authority, allow_deprecated=True):
            if info.type.name in TYPES:
                listed_crs = CRS.from_authority(authority, info.code)
                crs = listed_crs.sub_crs_list[0] if listed_crs.is_compound else listed_crs
                found[start + int(info.code)] = crs, list(definitions(crs))
    entries = ask(example, (text for _, texts in found.values() for text in texts))
    systems = []
    for code, (crs, texts) in sorted(found.items()):
        kind, checksum, _, cylinder = entries[texts[0]]
        packed = whole(0) if cylinder is None else whole(cylinder[0]) + struct.pack("<2d", *cylinder[1:])
        axis = crs.axis_info[0]
        names = [entries[text][2] for text in texts if entries[text]]
        systems.append(
            System(code, kind, (axis.unit_name, axis.unit_conversion_factor), figure_of(crs), checksum, packed, names)
        )
    return systems


def join_datums(systems: list[System]) -> dict[int, int]:
    """For each name, one name that stands for all that share a CRS with it."""
    groups: dict[int, set[int]] = {}
    for system in systems:
        group = set(system.names).union(*(groups.get(name, set()) for name in system.names))
        groups.update(dict.fromkeys(group, group))
    return {name: min(group) for name, group in groups.items()}


def numbered(items: Iterable[Item]) -> dict[Item, int]:
    """The commonest come first, since small numbers take one byte."""
    return {item: place for place, (item, _) in enumerate(Counter(items).most_common())}


def whole(*numbers: int) -> bytes:
    out = bytearray()
    for number in numbers:
        while number >= 128:
            out.append(number % 128 + 128)
            number //= 128
        out.append(number)
    return bytes(out)


def listed(items: list[bytes]) -> bytes:
    return whole(len(items)) + b"".join(items)


def encode(systems: list[System]) -> dict[str, bytes]:
    units = numbered(system.unit for system in systems)
    figures = numbered(system.figure for system in systems)
    keys = [(system.kind, units[system.unit], figures[system.figure], system.cylinder) for system in systems]
    profiles = numbered(keys)
    leaders = join_datums(systems)
    datums = numbered(leaders[system.names[0]] for system in systems)

    runs: list[Run] = []
    for system, key in zip(systems, keys, strict=True):
        shared = profiles[key], datums[leaders[system.names[0]]]
        if not runs or (runs[-1].first + runs[-1].count, runs[-1].profile, runs[-1].datum) != (system.code, *shared):
            runs.append(Run(system.code, 0, *shared, b""))
        runs[-1].count += 1
        if system.checksum is not None:
            runs[-1].checksums += struct.pack("<I", system.checksum)

    ends = [0] + [run.first + run.count for run in runs[:-1]]
    names = sorted(leaders)
    lists = [
        [whole(len(name.encode())) + name.encode() + struct.pack("<d", size) for name, size in units],
        [struct.pack("<3d", *figure) for figure in figures],
        [whole(kind, unit, figure) + cylinder for kind, unit, figure, cylinder in profiles],
        [whole(run.first - end, run.count, run.profile, run.datum) for run, end in zip(runs, ends, strict=True)],
    ]
    hashes = [whole(name - last, datums[leaders[name]]) for name, last in zip(names, [0, *names[:-1]], strict=True)]
    return {
        "table.bin": b"".join(map(listed, lists)),
        "fingerprints.bin": b"".join(run.checksums for run in runs) + listed(hashes),
    }


if __name__ == "__main__":
    for file, data in encode(read_systems(sys.argv[1])).items():
        (FOLDER / file).write_bytes(data)
