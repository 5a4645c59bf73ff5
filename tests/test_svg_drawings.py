"""The command reads an SVG as its author saw it, with its layers, clips, CSS, units and strokes."""

import random
from xml.etree import ElementTree

import pytest
import shapely
from test_svg import areas

PLATE = '<rect width="100" height="60"/>'
HOLE = '<rect x="70" y="20" width="10" height="10"/>'
RING = "M0 0h10v6H0z M7 1h2v4H7z"
FIELD = shapely.box(0, 0, 100, 60)
INKSCAPE = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'


def svg(body, root=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {INKSCAPE} {root}>{body}</svg>'


def cut(body, colour="red"):
    return f'<g fill="none" stroke="{colour}">{body}</g>'


@pytest.fixture
def find(inrect):
    return lambda body, *options, root="": inrect("find", "-", *options, stdin=svg(body, root).encode())


@pytest.fixture
def avoid(inrect, tmp_path):
    def run(body, *options, root=""):
        (tmp_path / "o.svg").write_text(svg(body, root))
        return inrect("find", "-", "--obstacles", "o.svg", *options, stdin=FIELD.wkt.encode())

    return run


@pytest.mark.parametrize(
    "body, expected",
    [
        (cut(PLATE + HOLE), [4200]),
        (cut(HOLE, "blue") + cut(PLATE), [4200]),
        (cut('<path d="M0 0H100"/><line x1="100" x2="100" y2="60"/><polyline points="0,0 0,60 100,60"/>'), [6000]),
        (cut(PLATE) + '<path stroke="red" d="M70 5V30V55"/>', [4200]),
        (cut('<path d="M0 0H70V50V0H100V60H0z"/>'), [4200]),
        (cut('<path d="M0 0H100V60H0z"/><use href="#h" x="-10"/>') + f'<defs><g id="h">{HOLE}</g></defs>', [3600]),
        (f'<g fill="#0000" stroke="red">{PLATE}{HOLE}</g>', [4200]),
        # An engraving on a part is an obstacle, but a background is not.
        (cut(PLATE) + HOLE, [4200, 100]),
        (f'<rect width="100" height="60" fill="grey"/>{cut(PLATE)}', [6000, 6000]),
        # Holes in a filled plate are white, outlined, or only stroked.
        (f'{PLATE}<g fill="#fff">{HOLE}</g>', [4200, 100]),
        (f'<g fill="white" stroke="black">{PLATE}{HOLE}</g>', [4200, 100]),
        (PLATE + cut('<rect x="5" y="5" width="90" height="50"/>'), [500, 4500]),
        ('<path stroke="red" d="M0 0H100V60H0z M70 5V55"/>', [4200]),
        (f'<g fill="orange">{PLATE}</g><g stroke="black">{HOLE}</g>', [4200, 100]),
        (f'{PLATE}<g fill="red">{HOLE}</g>', [6000, 100]),
    ],
)
def test_no_line_runs_through_a_rectangle(find, body, expected):
    assert areas(find(body)) == pytest.approx(expected)


def test_a_part_has_the_id_of_its_outline_and_fails_alone(find):
    crossing = '<circle id="b" cx="200" r="9"/><circle id="c" cx="210" r="9"/>'
    unclosed = '<path id="d" d="M300 0h50v50h-50V3"/><circle cx="320" cy="20" r="5"/>'
    run = find(cut(f'{HOLE}<rect id="a" width="100" height="60"/>{crossing}{unclosed}'))
    assert (run.status, run.results[0]["id"], run.results[0]["area"]) == (2, "a", 4200)
    assert len(run.results) == 4 and "is open" in run.results[3]["error"]
    assert all("crosses" in result["error"] for result in run.results[1:3])


LAYERS = (
    f'<g inkscape:groupmode="layer" id="layer1" inkscape:label="Cut lines">{cut(PLATE)}</g>'
    f'<g id="marks">{cut(HOLE, "#00F")}</g><g id="spare" display="none"><rect width="5" height="5"/></g>'
)


@pytest.mark.parametrize(
    "option, names, expected",
    [
        ("--layer", "cut lines", 6000),
        ("--layer", "layer1,marks", 4200),
        ("--layer", "blue", 100),
        ("--layer", "#ff0000", 6000),
        ("--layer", "f00,rgb(0,0,255)", 4200),
        ("--layer", "spare", 25),
        ("--skip-layer", "0000FF", 6000),
        ("--skip-layer", "marks", 6000),
    ],
)
def test_layers_are_labels_ids_and_colours(find, option, names, expected):
    assert find(LAYERS, option, names).only["area"] == expected


def test_a_name_that_matches_nothing_lists_the_layers(find, avoid):
    for option in "--layer", "--skip-layer":
        find(LAYERS, option, "green").assert_refused("Cut lines, marks, spare, 0000ff, ff0000")
    assert avoid(LAYERS, "--obstacles-layer", "blue").only["area"] == 4200
    assert avoid(LAYERS, "--obstacles-layer", "blue", "--avoid", "o.svg#00f=5").only["area"] == pytest.approx(3900)
    assert find(f'{PLATE}<g id="art" mask="url(#m)">{HOLE}</g>', "--skip-layer", "art").only["area"] == 6000
    assert find(f'<g id="a">{PLATE}</g><g mask="url(#m)">{HOLE}</g>', "--layer", "a").only["area"] == 6000


def test_a_cut_file_beside_an_empty_page_is_read(find):
    page = 'viewBox="-90 0 50 50"'
    assert find(cut(PLATE + HOLE), root=page).only["area"] == 4200
    assert find(cut(PLATE + '<rect x="-80" width="5" height="5"/>'), root=page).only["area"] == 25
    find(PLATE, root=page).assert_refused("clipped to the page")


def test_css_on_what_is_left_out_is_no_error(find):
    others = '<text style="rotate:9deg">A</text><image mask="url(#m)"/>'
    assert find(f'<g fill-opacity="null">{PLATE}{others}</g>').only["area"] == 6000


def test_a_frame_in_its_own_colour_is_refused(find, avoid):
    body = cut('<rect x="-9" y="-9" width="297" height="210"/>', "blue") + cut(PLATE)
    find(body).assert_refused('--skip-layer "0000ff"')
    avoid(body).assert_refused("FILE#LAYER")
    assert find(body, "--skip-layer", "0000ff").only["area"] == 6000
    assert find(body, "--layer", "red,blue").only["area"] == 297 * 141


WINDOW = '<clipPath id="c"><rect width="40" height="30"/></clipPath>'


@pytest.mark.parametrize(
    "body, root, expected",
    [
        (f'{WINDOW}<g clip-path="url(#c)" transform="scale(2)">{PLATE}{HOLE}</g>', "", [4800]),
        (f"{WINDOW}<g style=\"clip-path:url('#c')\">{cut(PLATE)}</g>", "", [1200]),
        (WINDOW + cut(PLATE + '<path clip-path="url(#c)" d="M30 0V60"/>'), "", [4200]),
        (WINDOW + cut(PLATE + '<path clip-path="url(#c)" d="M70 0V60"/>'), "", [6000]),
        (
            f'<clipPath id="c"><path clip-rule="evenodd" d="{RING}"/></clipPath><g clip-path="url(#c)">{PLATE}</g>',
            "",
            [42],
        ),
        (
            '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width=".5" height=".5"/></clipPath>'
            '<rect x="9" width="100" height="60" clip-path="url(#c)"/>',
            "",
            [1500],
        ),
        (
            f'{WINDOW}<defs><rect id="r" width="20" height="90"/></defs>'
            f'<clipPath id="d" clip-path="url(#c)"><use href="#r"/><use href="#r" x="10"/></clipPath>'
            f'<g clip-path="url(#d)">{PLATE}</g>',
            "",
            [900],
        ),
        (f'<svg x="5" width="40" height="30">{PLATE}</svg>', "", [1200]),
        (f'<svg width="40" height="30" overflow="visible">{PLATE}</svg>', "", [6000]),
        (PLATE + HOLE, 'viewBox="0 0 50 50"', [2500]),
        (cut(PLATE), 'width="160" height="100" viewBox="0 0 50 50"', [65 * 50]),
        (PLATE, 'viewBox="0 0 50 50" style="overflow:visible"', [6000]),
    ],
)
def test_clip_paths_and_viewports_clip(find, body, root, expected):
    assert areas(find(body, root=root)) == pytest.approx(expected)


@pytest.mark.parametrize("paint", ["", 'fill="none" stroke="red"'])
def test_a_curved_clip_is_never_crossed(find, paint):
    window = '<path clip-rule="evenodd" d="M-9-9H200V99H-9z M60 30a9 9 0 0 0 18 0a9 9 0 0 0-18 0"/>'
    body = f'<clipPath id="c">{window}</clipPath><g {paint} clip-path="url(#c)">{PLATE}</g>'
    corners = find(body, "--angle", 3).only["corners"]
    assert 9 <= shapely.Polygon(corners).distance(shapely.Point(69, 30)) < 9.001


def test_a_clip_of_overlapping_subpaths_is_never_crossed(find):
    window = '<path d="M0 0H20V20H0Z M10 5A5 5 0 0 0 10 15A5 5 0 0 0 10 5Z M0 0H1V1H0Z"/>'
    body = f'<clipPath id="c">{window}</clipPath><g clip-path="url(#c)">{PLATE}</g>'
    corners = find(body, "--angle", 41).only["corners"]
    assert 5 <= shapely.Polygon(corners).distance(shapely.Point(10, 10)) < 5.001


def test_a_clip_path_shows_the_union_of_its_shapes(find):
    def clipped(shape):
        window = f'{shape}<rect x="8" y="5" width="12" height="10"/>'
        return find(f'<clipPath id="c">{window}</clipPath><g clip-path="url(#c)">{PLATE}</g>')

    assert clipped('<circle cx="8" cy="10" r="6"/>').only["area"] == pytest.approx(10 * (12 + 11**0.5), rel=1e-5)
    clipped('<path d="M2 2C22 18 22 2 2 18Z"/>').assert_refused("dissolve them into one")
    assert clipped('<path d="M8 5L20 15V5L8 15Z"/>').only["area"] == pytest.approx(120)


@pytest.mark.parametrize(
    "sheet, expected",
    [
        (":root {FILL-RULE: EvenOdd}", 42),
        ("@media screen {#a {fill-rule: evenodd}} path {fill-rule: nonzero}", 42),
        ("path {fill-rule: evenodd !important} #a {fill-rule: nonzero}", 42),
        ("@import url('https://fonts.googleapis.com/css2?family=A:wght@400;700'); .b, .a {fill-rule: evenodd}", 42),
        ("@font-face {src: url('a;}/*')} text::before {content: '{'} path {fill-rule: evenodd", 42),
        ("svg {--ink: none} path {fill: var(--ink, red); stroke: var(--other, blue)}", 42),
        ('path {d: path("M0 0H3V3H0Z")}', 9),
        ("path {transform: SCALE(2) translate(1px, 2px)}", 240),
        # None of these can change the shape.
        ("@media (prefers-color-scheme: dark) {path {fill: oklch(0.9 0 0); stroke-width: 3}}", 60),
        ("path:hover {display: none} circle:nth-child(2), text ~ .b {display: none}", 60),
        ("path:not(.b) {font: 2em/3 serif; cursor: pointer; opacity: .5}", 60),
        ("@keyframes a {to {transform: scale(2)}} circle {animation: a 1s; mask: url(#m)}", 60),
        ("path {transform-box: fill-box; transform-origin: center; filter: drop-shadow(1px 1px red)}", 60),
    ],
)
def test_css_is_applied(find, sheet, expected):
    assert find(f'<style>{sheet}</style><path id="a" class="a" d="{RING}"/>').only["area"] == expected


@pytest.mark.parametrize(
    "sheet, naming",
    [
        ("@import 'other.css';", "another file"),
        ("@media (min-width: 9px) {path {display: none}}", "@media"),
        ("@supports (a: b) {.a {fill: none}}", "@supports"),
        ("svg > :nth-child(2) {fill-rule: evenodd}", "selector"),
        ("svg {&amp; path {opacity: 0}}", "opacity"),
        ("@keyframes a {to {transform: scale(2)}} path {animation: a 1s}", "@keyframes"),
        ("path {scale: 2}", "scale"),
        ("path {clip-path: circle(40%)}", "clip-path"),
        ("path {mask: url(#m)}", "mask"),
        ("path {transform: scale(2); transform-origin: 0}", "transform-origin"),
        ("path {transform: scale(2); transform-box: fill-box}", "transform-box"),
        ("path {fill-rule: var(--rule)}", "fill-rule"),
        ("path {filter: url(#f)}", "filter"),
    ],
)
def test_css_that_could_change_a_shape_is_refused(find, sheet, naming):
    body = f'<style>{sheet}</style><path class="a" d="{RING}"/><filter id="f"><feOffset dx="5"/></filter>'
    find(body).assert_refused(naming)


@pytest.mark.parametrize(
    "paint",
    [
        "rgba(9,9,9,0)",
        "rgb(9 9 9 / 0%)",
        "hsla(0,0%,0%,0)",
        "#12345600",
        "Transparent",
        "currentColor",
        "url(#g)",
        "url(#no)",
    ],
)
def test_a_transparent_fill_is_invisible(find, paint):
    gradient = '<linearGradient id="g"><stop style="stop-opacity:0"/></linearGradient>'
    assert areas(find(f'{gradient}<g color="transparent" fill="{paint}">{PLATE}</g>{HOLE}')) == [100]


def test_what_has_no_outline_is_refused_where_it_would_count(find, avoid):
    find(cut(PLATE + "<text><tspan>A</tspan></text>")).assert_refused("convert it to paths")
    assert find(cut(PLATE) + "<text>A</text>").only["area"] == 6000
    find(PLATE + '<use href="other.svg#a"/>').assert_refused("another file")
    find(f'<g>{PLATE}<animateTransform attributeName="transform"/></g>').assert_refused("animation")
    for body in (
        "<text>A</text>",
        "<image/>",
        '<use href="#no"/>',
        '<path d="M0 0L1"/>',
        '<path d="M0 0h9" stroke="red" marker-end="url(#m)"/>',
    ):
        avoid(HOLE + body).assert_refused("line 1")


def test_a_length_needs_a_unit_if_there_are_two(find, tmp_path):
    page = 'width="50mm" height="40mm" viewBox="-10 0 200 160"'
    assert "units" not in find(PLATE, root=page).only
    for length in ["--size", "20x10"], ["--clearance", 1], ["--snap", 1]:
        find(PLATE, *length, root=page).assert_refused("--units page")
    assert find(PLATE, "--clearance", 1, "--units", "user", root=page).only["area"] == pytest.approx(98 * 58)
    result = find(PLATE, "--units", "page", "-o", "out.svg", root=page).only
    assert (result["units"], result["corners"][0], result["corners"][2]) == ("mm", [2.5, 0], [27.5, 15])
    root = ElementTree.parse(tmp_path / "out.svg").getroot()
    assert [root.get(name) for name in ("width", "height", "viewBox")] == ["50mm", "40mm", "0 0 50 40"]
    same = 'width="100mm" height="60mm" viewBox="0 0 100 60"'
    assert (
        find(PLATE, "--size", "100x60", root=same).only
        == find(PLATE, "--size", "100x60", "--units", "page", root=same).only
    )


@pytest.mark.parametrize(
    "root, user_unit, page_unit, page_area",
    [
        ('width="10cm" viewBox="0 0 100 60"', "mm", "cm", 60),
        ('width="2in" height="1in"', None, "in", 6000 / 96**2),
        ('style="width:200mm;height:60mm" viewBox="0 0 100 60"', "mm", "mm", 6000),
        ('width="200mm" height="60mm" viewBox="0 0 100 60" preserveAspectRatio="xMinYMin slice"', None, "mm", 12000),
        ('width="200mm" height="60mm" viewBox="0 0 100 60" preserveAspectRatio="none"', None, "mm", 12000),
        ('width="200" height="120" viewBox="0 0 100 60"', None, None, 24000),
    ],
)
def test_a_unit_is_never_misnamed(find, root, user_unit, page_unit, page_area):
    assert find(PLATE, "--units", "user", root=root).only.get("units") == user_unit
    result = find(PLATE, "--units", "page", root=root).only
    assert (result.get("units"), result["area"]) == (page_unit, pytest.approx(page_area))


@pytest.mark.parametrize(
    "body, expected",
    [
        ('<path d="M70-9V70"/>', 4200),
        ('<path d="M70 30h0" stroke-linecap="round"/>', 4200),
        ('<path d="M70-9V70" stroke-width="20"/>', 3600),
        ('<path d="M35-9V70" stroke-width="10" transform="scale(2 1)"/>', 3600),
        ('<path d="M35-9V70" stroke-width="10" transform="scale(2 1)" vector-effect="non-scaling-stroke"/>', 3900),
        ('<rect x="70" y="20" width="9" height="9" stroke-width="4" fill="red"/>', 68 * 60),
        ('<path d="M70 30h0" stroke-width="20" stroke-linecap="square"/>', 3600),
    ],
)
def test_a_stroke_has_its_width_as_an_obstacle(avoid, body, expected):
    assert avoid(cut(body)).only["area"] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(18))
def test_joins_and_caps_match_those_of_shapely(avoid, inrect, tmp_path, seed):
    rng = random.Random(seed)
    join, cap = ["miter", "round", "bevel"][seed % 3], ["butt", "round", "square"][seed // 3 % 3]
    points = [(x + rng.uniform(-5, 5), rng.uniform(15, 45)) for x in (20, 50, 80)]
    styles = {"join_style": join.replace("miter", "mitre"), "cap_style": cap.replace("butt", "flat")}
    (tmp_path / "o.wkt").write_text(shapely.LineString(points).buffer(4, quad_segs=256, **styles).wkt)
    angle = ["--angle", rng.uniform(-40, 40)]
    expected = inrect("find", "-", "--obstacles", "o.wkt", *angle, stdin=FIELD.wkt.encode()).only["area"]
    data = " ".join(f"{x},{y}" for x, y in points)
    body = f'<polyline points="{data}" stroke-width="8" stroke-linejoin="{join}" stroke-linecap="{cap}"/>'
    assert avoid(cut(body), *angle).only["area"] == pytest.approx(expected, rel=1e-4)


def test_a_wide_curve_is_never_entered(avoid):
    corners = avoid(cut('<circle cx="70" cy="30" r="8" stroke-width="4"/>'), "--angle", 5).only["corners"]
    assert 10 <= shapely.Polygon(corners).distance(shapely.Point(70, 30)) < 10.001


@pytest.mark.parametrize(
    "leaf",
    [
        "<metadata/>" * 500,
        "<!---->" * 5000,
        '<g display="none"/>' * 100,
        f'<rect width="1" height="1"><title>{"a" * 10_000}</title></rect>',
        f'<path d="{"M0 0" * 3000}"/>',
        '<circle r="1"/>' * 3,
        '<rect width="1" height="1" clip-path="url(#c)"/>',
    ],
    ids=range(7),
)
def test_what_use_multiplies_is_counted_first(find, leaf):
    levels = "".join(f'<g id="a{n + 1}">' + f'<use href="#a{n}"/>' * 10 + "</g>" for n in range(5))
    run = find(f'<defs><clipPath id="c">{HOLE * 50}</clipPath><g id="a0">{leaf}</g>{levels}</defs><use href="#a5"/>')
    run.assert_refused("--max-vertices")


@pytest.mark.parametrize(
    "paint, area", [("", 6000), ('fill-opacity=".5"', 4200), ('opacity="50%"', 4200), ('fill="#0008"', 4200)]
)
def test_a_line_counts_if_it_shows_through_a_shape(find, paint, area):
    assert areas(find(cut('<path d="M70 0V60"/>') + f"<g {paint}>{PLATE}</g>")) == [area]
