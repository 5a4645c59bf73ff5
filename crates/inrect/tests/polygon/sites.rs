//! Tests of the options for site planning: a distance for each obstacle layer, angles from edges
//! and guides, and the choice of a place. Each is combined with other random options.

use geo::{Centroid, Distance, Euclidean};
use inrect::Fit;
use inrect::polygon::{self, Angles, Ground, Obstacle, Obstacles, Options, Rectangle, Region};

use crate::common::{for_each_case, for_each_counted_case, pick};
use crate::options::{assert_meets, grown, random_problem, shape};
use crate::shapes::Shapes;
use crate::slow::{Point, Problem, edges};
use crate::{assert_near, at, solve};

pub type Line = [Point; 2];

pub fn lines_of(lines: &[Line]) -> Obstacles {
    Obstacles::new(lines.iter().map(|line| Obstacle::Line(line.to_vec()))).unwrap()
}

pub fn distance_to(&[from, to]: &Line, corners: [Point; 4]) -> f64 {
    Euclidean.distance(&geo::Line::new(from, to), &shape(corners))
}

fn degrees_of([from, to]: Line) -> f64 {
    (to[1] - from[1]).atan2(to[0] - from[0]).to_degrees()
}

fn length_of([from, to]: Line) -> f64 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

/// Returns a polygon that approximates all points within a distance of a line. It is circumscribed
/// about the true shape if `is_around`, and inscribed in it otherwise.
fn capsule(line: Line, distance: f64, is_around: bool) -> Obstacle {
    const SIDES: u32 = 48;
    let radius = if is_around {
        distance / (90.0 / f64::from(SIDES)).to_radians().cos()
    } else {
        distance
    };
    let half = |end: Point, start: f64| {
        let angles = (0..=SIDES)
            .map(move |step| (start + 180.0 * f64::from(step) / f64::from(SIDES)).to_radians());
        angles.map(move |angle| [end[0] + radius * angle.cos(), end[1] + radius * angle.sin()])
    };
    Obstacle::Polygon(vec![
        half(line[1], degrees_of(line) - 90.0)
            .chain(half(line[0], degrees_of(line) + 90.0))
            .collect(),
    ])
}

fn random_layers(shapes: &mut Shapes) -> Vec<(Vec<Line>, f64)> {
    let layer = |_| {
        // Some layers lie far outside the region, with a distance that reaches into it.
        let (away, from) = (pick(shapes.random, &[0.0, 0.0, 40.0]), shapes.point());
        let to = if shapes.random.bool() {
            from
        } else {
            shapes.point().map(|c| 3.0 * c)
        };
        (
            vec![[from, to].map(|[x, y]| [x + 1.2 * away, y])],
            away + shapes.number(0.6, 2.5),
        )
    };
    (0..2).map(layer).collect()
}

fn avoiding(options: &Options, layers: &[(Vec<Line>, f64)]) -> Options {
    layers
        .iter()
        .fold(options.clone(), |options, (lines, distance)| {
            options.avoid(lines_of(lines), *distance)
        })
}

/// Returns a random problem whose options are accepted and whose region needs no repair.
fn valid_problem(shapes: &mut Shapes) -> (Problem, Options, Region) {
    loop {
        let (problem, options) = random_problem(shapes);
        let region = Region::new(&problem.polygons).unwrap();
        if options.check().is_ok() && !region.is_repaired() {
            return (problem, options, region);
        }
    }
}

#[test]
fn each_layer_keeps_its_distance_and_costs_no_more_than_it_must() {
    for_each_counted_case(200, 0.45, |random| {
        let mut shapes = Shapes::new(random);
        let ((problem, options, region), layers) =
            (valid_problem(&mut shapes), random_layers(&mut shapes));
        let options = options.clearance(pick(shapes.random, &[0.0, 0.0, 0.4, 1.5]));
        let answer = solve(&region, &avoiding(&options, &layers), 1e-7);
        if let Some(rectangle) = answer.rectangle() {
            assert_meets(&problem, &region, rectangle);
            for (lines, distance) in &layers {
                assert!(
                    distance_to(&lines[0], grown(rectangle, problem.margin))
                        >= distance * (1.0 - 1e-8)
                );
            }
        }
        let [within, around] = [false, true].map(|is_around| {
            let drawn = layers
                .iter()
                .map(|(lines, distance)| capsule(lines[0], *distance, is_around));
            polygon::find(
                &region,
                &options.clone().avoid(Obstacles::new(drawn).unwrap(), 0.0),
            )
            .unwrap()
            .area()
        });
        assert!(
            around - 1e-6 <= answer.area() && answer.area() <= within + 1e-6,
            "{around} {answer:?} {within}"
        );
        let rotated = solve(
            &region,
            &avoiding(&options, &layers).angles(Angles::ANY),
            1e-3,
        );
        assert!(answer.area() <= rotated.upper_bound() * (1.0 + 1e-8));
        answer.area() > 0.0
    });
}

#[test]
fn edges_give_the_best_of_their_directions() {
    for_each_counted_case(300, 0.4, |random| {
        let (problem, options, region) = valid_problem(&mut Shapes::new(random));
        let area_at = |degrees: f64| {
            polygon::find(
                &region,
                &options.clone().angles(Angles::fixed(degrees).unwrap()),
            )
            .unwrap()
            .area()
        };
        let [rings] = &problem.polygons[..] else {
            return false;
        };
        // Nearly collinear edges may count as one side, which sides.rs tests.
        let shell: Vec<Line> = edges(&rings[0]).filter(|[from, to]| from != to).collect();
        let is_blunt = |(&one, &next): (&Line, &Line)| {
            let sin = (degrees_of(next) - degrees_of(one)).to_radians().sin();
            sin.abs() * length_of(one).min(length_of(next)) < 0.4
        };
        if shell.iter().zip(shell.iter().cycle().skip(1)).any(is_blunt) {
            return false;
        }
        let longest = edges(&rings[0]).map(length_of).fold(0.0, f64::max);
        let best = |fraction: f64, offsets: &[f64]| {
            let long = edges(&rings[0])
                .filter(|&edge| length_of(edge) >= fraction * longest * (1.0 - 1e-9));
            long.flat_map(|edge| {
                offsets
                    .iter()
                    .map(move |offset| area_at(degrees_of(edge) + offset))
            })
            .fold(0.0, f64::max)
        };
        let by_edges = solve(&region, &options.clone().angles(Angles::EDGES), 1e-7).area();
        assert_near(by_edges, best(0.25, &[0.0, 90.0]), 1e-7);
        assert_near(
            solve(&region, &options.clone().angles(Angles::LONGEST_EDGE), 1e-7).area(),
            best(1.0, &[0.0]),
            1e-7,
        );
        by_edges > 0.0
    });
}

fn centroid_of(problem: &Problem) -> Point {
    let polygon = |rings: &Vec<Vec<Point>>| {
        geo::Polygon::new(
            rings[0].clone().into(),
            rings[1..].iter().map(|ring| ring.clone().into()).collect(),
        )
    };
    geo::MultiPolygon::from_iter(problem.polygons.iter().map(polygon))
        .centroid()
        .unwrap()
        .into()
}

#[test]
fn the_nearest_guide_gives_the_direction() {
    for_each_counted_case(300, 0.6, |random| {
        let (problem, options, region) = valid_problem(&mut Shapes::new(random));
        let spread = pick(random, &[10.0, 1000.0]);
        let guides: Vec<Line> = (0..40)
            .map(|_| [(); 2].map(|()| [(); 2].map(|()| spread * (random.f64() - 0.3))))
            .collect();
        let centroid = geo::Point::from(centroid_of(&problem));
        let distance =
            |[from, to]: &&Line| Euclidean.distance(&geo::Line::new(*from, *to), &centroid);
        let nearest = guides
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap();
        let expected = polygon::find(
            &region,
            &options
                .clone()
                .angles(Angles::fixed(degrees_of(*nearest)).unwrap()),
        )
        .unwrap();
        let answer = solve(
            &region,
            &options
                .angles(Angles::default())
                .align_to(lines_of(&guides)),
            1e-7,
        );
        assert_near(answer.area(), expected.area(), 1e-7);
        if let Some((one, other)) = answer.rectangle().zip(expected.rectangle()) {
            assert_near(one.angle(), other.angle(), 1e-9);
        }
        answer.area() > 0.0
    });
}

#[test]
fn directions_in_lon_lat_are_those_on_the_ground() {
    let ground = Ground::LON_LAT;
    let [east, north] = ground.scale_at(60.0);
    let in_degrees = |[x, y]: Point| [179.9995 + x / east, 60.0 + y / north];
    // In degrees, the edge that runs east would be the longest.
    let plot = [[0.0, -20.0], [40.0, -20.0], [70.0, 20.0], [35.0, 20.0]].map(in_degrees);
    let region = Region::on_ground([[plot]], ground).unwrap();
    let angle = |options: Options| {
        polygon::find(&region, &options)
            .unwrap()
            .rectangle()
            .unwrap()
            .angle()
    };
    assert_near(
        angle(Options::new().angles(Angles::LONGEST_EDGE)),
        40f64.atan2(35.0).to_degrees(),
        1e-5,
    );
    let street = [[0.0, -50.0], [100.0, 0.0]]
        .map(in_degrees)
        .map(|[x, y]| [(x + 180.0) % 360.0 - 180.0, y]);
    assert_near(
        angle(Options::new().align_to(lines_of(&[street]))),
        0.5f64.atan().to_degrees(),
        1e-5,
    );
}

/// Moves a copy of `like` to many centres. Returns those where it meets all options, each with the
/// widest extra margin that fits there.
fn sampled_places(
    problem: &Problem,
    region: &Region,
    kept: &[(Line, f64)],
    like: Rectangle,
) -> Vec<(Point, f64)> {
    let centres = (0..41 * 61).map(|index| {
        [
            f64::from(index % 61) * 0.4 - 8.0,
            f64::from(index / 61) * 0.4 - 8.0,
        ]
    });
    let ((sin, cos), [x, y]) = (like.angle().to_radians().sin_cos(), like.center());
    let nearby = (0..21 * 21).map(|index| {
        [
            f64::from(index % 21 - 10) * 0.03,
            f64::from(index / 21 - 10) * 0.03,
        ]
    });
    let nearby = nearby.map(|[u, v]| [x + u * cos - v * sin, y + u * sin + v * cos]);
    centres
        .chain(nearby)
        .filter_map(|centre| Some((centre, margin_at(problem, region, kept, like, centre)?)))
        .collect()
}

/// Returns the widest extra margin that fits around a copy of `like` at `centre`, or `None` if the
/// copy itself breaks an option. `kept` lists lines with the distance to keep from each.
fn margin_at(
    problem: &Problem,
    region: &Region,
    kept: &[(Line, f64)],
    like: Rectangle,
    centre: Point,
) -> Option<f64> {
    let moved = |by: f64| {
        grown(like, by)
            .map(|corner| [0, 1].map(|axis| corner[axis] + centre[axis] - like.center()[axis]))
    };
    let fits = |margin: f64| {
        let corners = moved(problem.margin + margin);
        region.covers(corners)
            && kept
                .iter()
                .all(|(line, distance)| distance_to(line, corners) > *distance)
            && !crate::slow::encloses(&problem.obstacle_polygons, centre)
    };
    let holds_point = problem
        .point
        .is_none_or(|point| distance_to(&[point; 2], moved(1e-8)) == 0.0);
    (holds_point && fits(-1e-8)).then(|| {
        let mut widest = -1e-8;
        for step in 0..30 {
            let wider = widest + 8.0 / 2f64.powi(step);
            if fits(wider) {
                widest = wider;
            }
        }
        widest
    })
}

#[test]
fn no_sampled_place_is_nearer_or_roomier() {
    for_each_counted_case(150, 0.65, |random| {
        let mut shapes = Shapes::new(random);
        let (mut problem, options, region) = valid_problem(&mut shapes);
        let size = [shapes.number(0.6, 4.0), shapes.number(0.6, 4.0)];
        let mut fit = Fit::new().margin(problem.margin);
        (problem.min, problem.max, problem.ratio) =
            ([0.0; 2], [f64::INFINITY; 2], [0.0, f64::INFINITY]);
        if shapes.random.u8(..4) != 0 {
            fit = fit.max_size(size[0], size[1]);
        }
        if let Some([x, y]) = problem.point {
            fit = fit.contains(x, y);
        }
        let layers = if shapes.random.bool() {
            random_layers(&mut shapes)
        } else {
            Vec::new()
        };
        let options = avoiding(&options, &layers);
        let rings = problem
            .obstacle_polygons
            .iter()
            .flatten()
            .flat_map(|ring| edges(ring));
        let touched = rings
            .chain(problem.obstacle_lines.iter().copied())
            .map(|line| (line, 0.0));
        let kept: Vec<_> = touched
            .chain(layers.iter().map(|(lines, distance)| (lines[0], *distance)))
            .collect();
        let Some(plain) = solve(&region, &options.clone().fit(fit.clone()), 1e-7).rectangle()
        else {
            return false;
        };
        if plain.width().min(plain.height()) < 1e-3 {
            return false;
        }
        let placed = |fit: Fit| {
            let rectangle = solve(&region, &options.clone().fit(fit), 1e-7)
                .rectangle()
                .unwrap();
            assert_eq!(
                (rectangle.width(), rectangle.height(), rectangle.angle()),
                (plain.width(), plain.height(), plain.angle())
            );
            let margin = margin_at(&problem, &region, &kept, rectangle, rectangle.center())
                .expect("the placed rectangle meets the options");
            (
                rectangle.center(),
                margin,
                sampled_places(&problem, &region, &kept, rectangle),
            )
        };
        let point = shapes.point().map(|c| 2.0 * c);
        for (target, fit) in [
            (point, fit.clone().near(point[0], point[1])),
            (centroid_of(&problem), fit.clone().near_centroid()),
        ] {
            let (centre, _, others) = placed(fit);
            assert!(
                others
                    .iter()
                    .all(|&(other, _)| length_of([other, target])
                        > length_of([centre, target]) - 1e-3)
            );
        }
        let (_, margin, others) = placed(fit.roomiest());
        assert!(
            others
                .iter()
                .all(|&(_, other)| other < margin * 1.001 + 1e-5),
            "{margin}"
        );
        !others.is_empty()
    });
}

#[test]
fn several_placed_rectangles_stay_apart_and_grow_more_distant() {
    for_each_counted_case(100, 0.7, |random| {
        let mut shapes = Shapes::new(random);
        let (region, target) = (Region::new(shapes.polygons()).unwrap(), shapes.point());
        let options =
            at(shapes.degrees()).fit(Fit::new().size(2.0, 1.0).near(target[0], target[1]));
        let found: Vec<_> = polygon::find_disjoint(&region, &options, 8)
            .unwrap()
            .iter()
            .filter_map(|answer| answer.rectangle())
            .collect();
        for (index, one) in found.iter().enumerate() {
            assert!(region.covers(one.corners()));
            for other in &found[..index] {
                assert!(
                    Euclidean.distance(&shape(grown(*one, -1e-7)), &shape(other.corners())) > 0.0
                );
                assert!(
                    length_of([one.center(), target]) > length_of([other.center(), target]) - 1e-6
                );
            }
        }
        found.len() > 1
    });
}

#[test]
fn among_large_discs_no_wider_margin_fits_than_the_roomiest() {
    for_each_counted_case(4000, 0.65, |random| {
        let mut point = || [(); 2].map(|()| f64::from(random.u8(..40)));
        let (region, tree) = (
            Region::from_ring(&[point(), point(), point(), point()]).unwrap(),
            point(),
        );
        let (fit, distance) = (Fit::new().size(3.0, 2.0), f64::from(random.u8(3..12)));
        let options = Options::new().avoid(lines_of(&[[tree; 2]]), distance);
        let Some(best) = polygon::find(&region, &options.clone().fit(fit.clone().roomiest()))
            .unwrap()
            .rectangle()
        else {
            return false;
        };
        let margin = margin_at(
            &Problem::new(Vec::new(), 0.0),
            &region,
            &[([tree; 2], distance)],
            best,
            best.center(),
        )
        .unwrap();
        assert_eq!(
            polygon::find(&region, &options.fit(fit.margin(margin * 1.002 + 1e-4)))
                .unwrap()
                .area(),
            0.0
        );
        true
    });
}

#[test]
fn a_moved_rectangle_has_its_size_where_it_lands_and_keeps_to_its_parts_edges() {
    let country = Region::on_ground(
        [[[[10.0, 55.0], [14.0, 55.0], [24.0, 69.0], [12.0, 69.0]]]],
        Ground::LON_LAT,
    )
    .unwrap();
    let size = Fit::new().size(1e5, 3e4);
    for fit in [
        size.clone().roomiest(),
        size.clone().near_centroid(),
        size.near(0.0, 89.0),
    ] {
        let found = polygon::find(&country, &Options::new().fit(fit))
            .unwrap()
            .rectangle()
            .unwrap();
        let [a, b, ..] = found.corners();
        assert_near(
            (b[0] - a[0]) * Ground::LON_LAT.scale_at(found.center()[1])[0],
            1e5,
            2e-4,
        );
    }
    let parts = [
        [[[0.0, 0.0], [20.0, 0.0], [20.0, 20.0], [0.0, 20.0]]],
        [[[50.0, 0.0], [58.0, 6.0], [52.0, 14.0], [44.0, 8.0]]],
    ];
    let options = Options::new()
        .angles(Angles::EDGES)
        .fit(Fit::new().size(4.0, 2.0).near(51.0, 7.0));
    let found = polygon::find(&Region::new(parts).unwrap(), &options)
        .unwrap()
        .rectangle()
        .unwrap();
    assert_eq!(found.angle() % 90.0 == 0.0, found.center()[0] < 20.0);
}

#[test]
fn setbacks_that_use_up_a_lot_are_decided_with_little_work() {
    for_each_case(600, |random| {
        let (width, depth) = (
            pick(random, &[60.0, 100.3, 120.0]),
            pick(random, &[20.0, 30.7, 50.0]),
        );
        let taper = pick(random, &[0.0, 1e-10, 1e-7, 1e-4, 0.01, 1.0]);
        let (sin, cos) = pick(random, &[0.0, 0.0, 90.0, 45.0, 31f64])
            .to_radians()
            .sin_cos();
        let offset = pick(random, &[0.0, 0.0, 5e6]);
        let lot = [
            [0.0, 0.0],
            [width, 0.0],
            [width, depth],
            [0.0, depth - taper],
        ]
        .map(|[x, y]| [offset + x * cos - y * sin, offset + x * sin + y * cos]);
        let front = depth * pick(random, &[0.5, 0.5, 0.3, 1.0]);
        let (rear, side) = (
            depth - front + pick(random, &[0.0, 0.0, 1e-3, 3.0]),
            pick(random, &[5.0, front]),
        );
        let layers: Vec<_> = edges(&lot)
            .map(|edge| vec![edge])
            .zip([front, side, rear, side])
            .collect();
        let fit = pick(
            random,
            &[
                Fit::new(),
                Fit::new(),
                Fit::new().size(9.0, 6.0),
                Fit::new().margin(1.0),
            ],
        );
        let options = avoiding(&crate::any().fit(fit).effort(0.01), &layers);
        let answer = polygon::find(&Region::from_ring(&lot).unwrap(), &options).unwrap();
        assert_eq!(
            (answer.upper_bound(), answer.is_capped()),
            (0.0, false),
            "{lot:?} {layers:?}"
        );
    });
}
