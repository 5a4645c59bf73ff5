"""Curves keep their form from the input, through the search, to an outline that is written."""

import math
import re

import ezdxf
import pytest

STROKED = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -50 100 100"><g fill="none" stroke="red">{}</g></svg>'
SHAPES = {
    "rounded": '<rect width="30" height="20" rx="6"/><circle cx="9" cy="9" r="2"/>',
    "mirrored": '<path transform="scale(1 -1)" d="M0 0H20A7 7 0 0 1 20 14A30 30 0 0 0 0 14Z"/>',
    "ellipse": '<ellipse rx="20" ry="9" transform="rotate(25) skewX(10)"/>',
    "bezier": '<path d="M0 0C10 -9 20 9 30 0Q40 10 30 20H0Z"/>',
}


def test_an_outline_keeps_its_circles(inrect, tmp_path):
    circles = [(0, 0, 10), (3, 1, 2), (-4, 4, 1.5)]
    (tmp_path / "in.svg").write_text(
        STROKED.format("".join(f'<circle cx="{x}" cy="{y}" r="{r}"/>' for x, y, r in circles))
    )
    for name in "out.dxf", "out.svg":
        assert inrect("find", "in.svg", "--with-outline", "-o", name).status == 0
    written = ezdxf.readfile(tmp_path / "out.dxf").modelspace().query('*[layer=="OUTLINE"]')
    assert [(*one.dxf.center.vec2, one.dxf.radius) for one in written] == [pytest.approx(one) for one in circles]
    assert len(re.findall("A[0-9]", (tmp_path / "out.svg").read_text())) == 12


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("output", "layer"), [("out.dxf", "OUTLINE"), ("out.svg", "outline")])
def test_an_outline_that_is_read_back_gives_the_same_answer(inrect, tmp_path, shape, output, layer):
    (tmp_path / "in.svg").write_text(STROKED.format(SHAPES[shape]))
    first = inrect("find", "in.svg", "--angle", "10", "--with-outline", "-o", output).only
    again = inrect("find", output, "--angle", "10", "--layer", layer).only
    is_exact = output == "out.svg" or shape in ("rounded", "mirrored")
    assert again["area"] == pytest.approx(first["area"], rel=1e-5 if is_exact else 1e-3)
    assert (tmp_path / output).stat().st_size < (2_000 if is_exact else 25_000)


@pytest.mark.parametrize("name", ["disc.dxf", "disc.svg", "disc.wkt"])
def test_squares_fit_exactly_against_an_arc(inrect, tmp_path, name):
    drawing = ezdxf.new()
    drawing.modelspace().add_circle((0, 0), 7.5)
    drawing.saveas(tmp_path / "disc.dxf")
    (tmp_path / "disc.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="7.5"/></svg>')
    (tmp_path / "disc.wkt").write_text("CURVEPOLYGON(CIRCULARSTRING(-7.5 0,7.5 0,-7.5 0))")
    layout = inrect("pack", name, "--size", "1x1").only
    assert layout["count"] == layout["upper_bound"] == 156
    assert all(math.hypot(*corner) <= 7.5 + 1e-14 for piece in layout["pieces"] for corner in piece["corners"])


def test_round_obstacles_are_converted_to_the_unit_of_the_region(inrect, tmp_path):
    sheet, holes = ezdxf.new(units=ezdxf.units.MM), ezdxf.new(units=ezdxf.units.CM)
    sheet.modelspace().add_lwpolyline([(0, 0), (100, 0), (100, 100), (0, 100)], close=True)
    holes.modelspace().add_circle((0, 0), 5)
    sheet.saveas(tmp_path / "sheet.dxf")
    holes.saveas(tmp_path / "holes.dxf")
    run = inrect("find", "sheet.dxf", "--square", "--avoid", "holes.dxf=3")
    assert run.only["width"] == pytest.approx(100 - 53 / math.sqrt(2), rel=1e-6) and "warning" not in run.stderr


@pytest.mark.parametrize(("x", "y"), [(0, 0), (500_000.25, 5_400_000.5)])
def test_a_circle_is_written_with_the_numbers_that_it_came_with(inrect, tmp_path, x, y):
    (tmp_path / "in.wkt").write_text(f"CURVEPOLYGON(CIRCULARSTRING({x + 40} {y},{x - 40} {y},{x + 40} {y}))")
    for output in ("out.dxf", "out.svg"):
        inrect("find", "in.wkt", "--with-outline", "-o", output)
    (circle,) = ezdxf.readfile(tmp_path / "out.dxf").modelspace().query("CIRCLE")
    assert (circle.dxf.center.x, circle.dxf.center.y, circle.dxf.radius) == (x, y, 40)
    assert (tmp_path / "out.svg").read_text().count("A40,40 0 0 ") == 4


def test_arcs_that_overlap_thinly_are_crossed_and_written_whole(inrect, tmp_path):
    halves = [
        f"CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(10 0,{x} 5,10 10),(10 10,{side} 10,{side} 0,10 0)))"
        for x, side in [(12, 0), (11.99999, 20)]
    ]
    (tmp_path / "in.wkt").write_text(f"MULTISURFACE({','.join(halves)})")
    assert inrect("find", "in.wkt", "--with-outline", "-o", "out.svg").only["area"] == pytest.approx(200, rel=1e-4)
    assert len(re.findall(r"A\d", (tmp_path / "out.svg").read_text())) == 4
