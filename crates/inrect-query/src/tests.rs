//! Tests of whole sessions, as a front end runs them.

use inrect::grid::{Mask, Rect};
use inrect_data::crs::Crs;
use inrect_data::diagnostic::Names;
use inrect_data::pixels::ClassifiedImage;
use inrect_data::{Diagnostic, Kind, Limits, Result, Severity};

use crate::{
    Container, Coordinates, Encoded, Geometries, Input, Intersection, ObstacleLayer, Request, Role,
    Series, Session, Solution, Tally, Task, Value,
};

const PLOT: &str = "POLYGON((0 0,10 0,10 6,0 6,0 0))";
const PLOT_IN_DEGREES: &str = "POLYGON((14 50,14.001 50,14.001 50.001,14 50.001,14 50))";

fn session(task: Task, options: &[(&str, &str)]) -> Session {
    let mut request = Request::new(task);
    for &(name, text) in options {
        request
            .set(
                name,
                if text == "true" {
                    Value::Switch(true)
                } else {
                    text.into()
                },
            )
            .unwrap();
    }
    Session::new(request, Limits::DEFAULT).unwrap()
}

fn solve(session: &Session, wkt: &str) -> Result<Solution> {
    session.solve_alone(Input::Geometry(
        Encoded::Text(wkt).decode()?,
        &Coordinates::default(),
    ))
}

fn layer(role: Role, wkt: &str) -> ObstacleLayer {
    let geometries = Geometries::decode(&[Encoded::Text(wkt)], Container::Silent).unwrap();
    ObstacleLayer::new(role, None, geometries).unwrap()
}

fn json(solution: Result<Solution>) -> String {
    serde_json::to_string(&solution.unwrap().records).unwrap()
}

fn words(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|diagnostic| diagnostic.worded(&Names))
        .collect()
}

/// Returns a mask of 9×9 pixels with a hole in the middle.
fn ring() -> Mask {
    Mask::from_fn(9, 9, |x, y| (x, y) != (4, 4))
}

#[test]
fn each_kind_of_record_has_its_keys_in_order() {
    let found = json(solve(&session(Task::Find, &[("count", "1")]), PLOT));
    let start = concat!(
        r#"[{"rank":1,"area":60.0,"width":10.0,"height":6.0,"angle":0.0,"center":[5.0,3.0],"#,
        r#""corners":[[0.0,0.0],[10.0,0.0],[10.0,6.0],[0.0,6.0]],"upper_bound":60.0"#
    );
    assert!(found.starts_with(start), "{found}");
    let too_large = [("size", "20x20")];
    assert_eq!(
        json(solve(&session(Task::Find, &too_large), PLOT)),
        r#"[{"area":0,"upper_bound":0}]"#
    );
    assert_eq!(
        json(solve(&session(Task::Pack, &too_large), PLOT)),
        r#"[{"count":0,"upper_bound":0,"area":0,"angle":0.0,"pieces":[]}]"#
    );

    let mask = Mask::from_fn(3, 2, |_, _| true);
    let in_mask = |task, options: &[_]| json(session(task, options).solve(Input::from(&mask)));
    assert_eq!(
        in_mask(Task::Find, &[]),
        r#"[{"x":0,"y":0,"width":3,"height":2,"area":6}]"#
    );
    assert_eq!(in_mask(Task::Find, &too_large), r#"[{"area":0}]"#);
    assert_eq!(
        in_mask(Task::Pack, &[("size", "3x2")]),
        concat!(
            r#"[{"count":1,"upper_bound":1,"area":6,"#,
            r#""pieces":[{"row":0,"column":0,"x":0,"y":0,"width":3,"height":2}]}]"#
        )
    );
}

#[test]
fn a_strict_session_refuses_what_another_warns_of() {
    let warnings = solve(&session(Task::Find, &[]), PLOT_IN_DEGREES)
        .unwrap()
        .warnings;
    assert!(words(&warnings)[0].contains("look like longitude and latitude"));
    let error = solve(&session(Task::Find, &[]).strict().unwrap(), PLOT_IN_DEGREES).unwrap_err();
    assert!(
        error
            .worded(&Names)
            .contains("planar takes them as they are")
    );

    for option in ["tolerance", "effort"] {
        let idle = || session(Task::Find, &[(option, "0.01")]);
        let Solution { records, warnings } = solve(&idle(), PLOT).unwrap();
        assert_eq!(records[0].area(), 60.0);
        assert_eq!(
            (warnings[0].severity, warnings[0].kind),
            (Severity::Warning, Kind::Option(option))
        );
        assert_eq!(
            idle().strict().err().map(|error| error.kind),
            Some(Kind::Option(option))
        );
        assert!(
            session(Task::Find, &[(option, "0.01"), ("angle", "any")])
                .strict()
                .is_ok()
        );
    }
}

#[test]
fn the_cap_on_the_directions_of_edges_can_be_raised() {
    for task in [Task::Find, Task::Pack] {
        let options = [("size", "1x2"), ("angle", "edges"), ("effort", "2")];
        assert!(session(task, &options).strict().is_ok());
    }
    let with_tolerance = session(Task::Find, &[("angle", "edges"), ("tolerance", "0.01")]);
    assert!(with_tolerance.strict().is_err());
}

#[test]
fn each_feature_takes_its_distance_from_its_own_attributes() {
    let session = session(Task::Find, &[("avoid", "{distance}")]);
    let session = session
        .with_layers(vec![layer(Role::Avoid(0), "LINESTRING(0 -9,0 9)")])
        .unwrap();
    let measure = session.measure(&Coordinates::default()).unwrap();
    let shape = Encoded::Text(PLOT).decode().unwrap().into_shape().unwrap();
    let area_at = |distance: f64| {
        let solution = session.solve_with(Input::Feature(&shape, &measure), &|_| {
            Some(Value::Number(distance))
        });
        solution.map(|solution| solution.records[0].area().round())
    };
    assert_eq!((area_at(2.0), area_at(5.0)), (Ok(48.0), Ok(30.0)));
    assert_eq!(area_at(-1.0).unwrap_err().kind, Kind::Option("avoid"));
    assert!(session.solve(Input::Feature(&shape, &measure)).is_err());
}

#[test]
fn obstacles_that_come_near_no_region_are_reported_at_the_end() {
    let warnings_with = |obstacle| {
        let session = session(Task::Find, &[("obstacles", "true")]);
        let session = session
            .with_layers(vec![layer(Role::Obstacles, obstacle)])
            .unwrap();
        assert!(session.finish().unwrap().is_empty());
        words(&solve(&session, PLOT).unwrap().warnings)
    };
    assert!(warnings_with("POINT(3 3)").is_empty());
    assert!(warnings_with("POINT(500000 3)")[0].starts_with("obstacles: no obstacle comes near"));
}

#[test]
fn a_series_takes_the_crs_of_its_first_region_and_holds_the_others_to_it() {
    let session = session(Task::Find, &[]);
    let geometry = |srid: u32| {
        Encoded::Text(&format!("SRID={srid};{PLOT}"))
            .decode()
            .unwrap()
    };
    let mut series = Series::new(&session, None).unwrap();
    assert!(!series.is_settled());
    series
        .settle(&session, &geometry(25832), &Crs::epsg(25832).into())
        .unwrap();
    assert_eq!(series.measure.units.as_deref(), Some("m"));
    assert!(series.admit(&session, geometry(25832), None).is_ok());
    assert!(series.admit(&session, geometry(2154), None).is_err());
    assert!(
        series
            .admit(&session, geometry(25832), Some(Crs::epsg(2154)))
            .is_err()
    );

    let stated = Series::new(&session, Some(Crs::epsg(25832))).unwrap();
    assert!(stated.is_settled() && stated.admit(&session, geometry(2154), None).is_ok());
}

#[test]
fn an_image_is_reshaped_before_the_second_raster_applies() {
    let area_with = |options: &[_], valid: Option<&Mask>| {
        let image = &mut ClassifiedImage::new(ring(), String::new(), true);
        let solution = session(Task::Find, options).solve(Input::Image {
            image,
            valid,
            map: None,
        });
        solution.unwrap().records[0].area()
    };
    assert_eq!(area_with(&[], None), 36.0);
    assert_eq!(area_with(&[("fill_holes", "true")], None), 81.0);
    assert_eq!(
        area_with(&[("fill_holes", "true"), ("mask", "true")], Some(&ring())),
        36.0
    );
}

#[test]
fn a_mask_is_not_classified_again() {
    let solve = |options: &[_]| json(session(Task::Find, options).solve(Input::from(&ring())));
    assert_eq!(solve(&[("background", "white")]), solve(&[]));
}

#[test]
fn filling_holes_is_suggested_where_it_gains_much() {
    let session = session(Task::Find, &[]);
    let gain_in = |mask: Mask| {
        let records = session.solve(Input::from(&mask)).unwrap().records;
        let image = ClassifiedImage::new(mask, String::new(), true);
        session
            .gain_of_filling_holes(image, None, &records)
            .unwrap()
    };
    assert_eq!(gain_in(ring()), Some(ring().bounds()));
    assert_eq!(
        gain_in(Mask::from_fn(20, 20, |x, y| (x, y) != (1, 1))),
        None
    );
}

#[test]
fn an_intersection_holds_the_pixels_that_all_images_have() {
    let left = ClassifiedImage::new(Mask::from_fn(9, 9, |x, _| x < 6), String::new(), true);
    let mut common = Intersection::new(left, None);
    assert_eq!(
        common.add(&Mask::from_fn(9, 9, |x, _| x >= 2), None),
        Ok([0, 0])
    );
    let solution = session(Task::Crop, &[])
        .solve(Input::Intersection(&common))
        .unwrap();
    assert_eq!(
        solution.records[0].pixels(),
        Some(Rect {
            x: 2,
            y: 0,
            width: 4,
            height: 9
        })
    );
    assert!(common.add(&Mask::new(8, 9), None).is_err());
}

#[test]
fn a_tally_counts_each_sort_of_warning_and_keeps_the_worst_distortion() {
    let mut tally = Tally::default();
    tally.add(3, crate::warning::distorted(0.01));
    tally.add(4, Diagnostic::note("one"));
    tally.add(5, crate::warning::distorted(0.03));
    tally.add(6, Diagnostic::note("another"));
    let summary = Vec::from_iter(
        tally
            .take()
            .into_iter()
            .map(|one| (one.warning.kind, one.count, one.first)),
    );
    assert_eq!(
        summary,
        [
            (Kind::Distorted(0.03), 2, 3),
            (Kind::Input, 1, 4),
            (Kind::Input, 1, 6)
        ]
    );
}
