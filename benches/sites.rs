//! What the rules of a site and the place of a label cost, on 28,000 parcels.

use std::borrow::Cow;
use std::hint::black_box;

use inrect::Fit;
use inrect::polygon::{self, Angles, Answer, Obstacle, Obstacles, Options, Region};
use inrect_benches::{duration, shapes, table, time};
use inrect_query::{Limits, Query, Request};

const THINGS: usize = 100_000;

fn main() {
    let parcels = shapes::parcels(28_000);
    let solve = |options: &Options, count: usize| -> Vec<Answer> {
        parcels[..count].iter().map(|rings| polygon::find(&Region::new([rings]).unwrap(), options).unwrap()).collect()
    };
    let total = |answers: &[Answer]| answers.iter().map(Answer::area).sum::<f64>();
    let spot = |index: usize| {
        let (ring, corner) = (&parcels[index % parcels.len()][0], index / parcels.len());
        [0, 1].map(|axis| (2.0 * ring[corner % ring.len()][axis] + ring[(corner + 2) % ring.len()][axis]) / 3.0)
    };
    let shed = |[x, y]: [f64; 2]| {
        Obstacle::Polygon(vec![vec![[x, y], [x + 2.0, y + 1.0], [x + 1.0, y + 3.0], [x - 1.0, y + 2.0]]])
    };
    let thing = |index: usize| if index < THINGS / 2 { shed(spot(index)) } else { Obstacle::Point(spot(index)) };
    let layer = |range: std::ops::Range<usize>| Obstacles::new(range.map(thing)).unwrap();

    table(&[
        "100,000 sheds and trees, with their index",
        "two `--avoid` layers",
        "÷ `--obstacles`",
        "÷ that with `--clearance`",
    ]);
    let dwelling = Options::new().fit(Fit::new().size(6.0, 9.0)).angles(Angles::EDGES);
    for (name, base) in [("the largest", Options::new()), ("`--size 6x9 --angle edges`", dwelling)] {
        let [(touching, most), (kept, least)] = [0.0, 2.0].map(|clearance| {
            time(|| solve(&base.clone().clearance(clearance).obstacles(layer(0..THINGS)), parcels.len()))
        });
        let (ours, found) = time(|| {
            solve(&base.clone().avoid(layer(0..THINGS / 2), 2.0).avoid(layer(THINGS / 2..THINGS), 1.0), parcels.len())
        });
        assert!(total(&least) < total(&found) && total(&found) < total(&most));
        println!("| {name} | {} | {:.2} | {:.2} |", duration(ours), ours / touching, ours / kept);
    }

    table(&["time ÷ that of the search", "`--near centroid`", "`--roomiest`"]);
    let fits = [
        ("the largest", Fit::new()),
        ("`--aspect 3`", Fit::new().aspect("3".parse().unwrap())),
        ("`--size 9x6`", Fit::new().size(9.0, 6.0)),
    ];
    for ((name, fit), (angle, angles)) in
        fits.iter().flat_map(|fit| [(fit, ("", Angles::default())), (fit, (", any angle", Angles::ANY))])
    {
        let [(plain, expected), near, roomiest] = [fit.clone(), fit.clone().near_centroid(), fit.clone().roomiest()]
            .map(|fit| time(|| solve(&Options::new().fit(fit.clone()).angles(angles.clone()), 1000)));
        assert!(total(&near.1) == total(&expected) && total(&roomiest.1) == total(&expected));
        println!("| {name}{angle} | {:.2} | {:.2} |", near.0 / plain, roomiest.0 / plain);
    }

    table(&["values from columns", "time for each feature"]);
    let mut request = Request::default();
    [("size", "{w}x{h}"), ("angle", "{azimuth}")].into_iter().for_each(|(name, text)| request.set(name, text).unwrap());
    let query = Query::new(request, Limits::DEFAULT).unwrap();
    let lookup = |name: &str| Some(Cow::Owned(black_box(name.len() as f64 * 6.123_456_789).to_string()));
    let (seconds, size) =
        time(|| (0..1000).filter_map(|_| query.varied(&lookup).unwrap()?.request().size).reduce(|_, size| size));
    assert_eq!(size, Some([6.123_456_789; 2]));
    println!("| `--size '{{w}}x{{h}}' --angle '{{azimuth}}'` | {:.2} µs |", seconds * 1e3);
}
