//! Reads and searches the features of a layer, one after another.

use inrect::polygon::{Ground, Obstacle};
use inrect_data::geometry::{Geometry, Point, Polygon, Shape, bounds_of, parse_text};
use inrect_data::{AttributeTable, Diagnostic, Error, Result};
use inrect_io::output::Memory;
use inrect_io::vector::{
    self, Attributes, Feature, Field, FieldType, Layer, ReadOptions, Row, Schema,
};
use inrect_query::{
    Counted, Geometries, Input as Region, Measure, ObstacleLayer, Role, Session, Tally,
    Value as OptionValue,
};
use inrect_results::{ResultColumns, name_in};
use serde_json::{Value, json};

use crate::call::{Call, Input, LIMITS};
use crate::reply::{Reply, failure_of, result_of};

/// The page could not draw more vertices than this while it is panned.
const MOST_VERTICES: usize = 2_000_000;
/// One scale serves to measure a whole layer if it is nowhere further off than this fraction.
const GREATEST_ERROR: f64 = 0.001;

fn open(call: &Call, input: &Input, session: &Session) -> Result<Layer> {
    session.check_for_polygons()?;
    let request = session.request();
    let options = ReadOptions {
        layer: call.layer.as_deref(),
        svg_units: request.svg_units_of_regions(),
        attributes: true,
        all_fields: true,
        guess_crs: request.geographic.is_none(),
        ..ReadOptions::new(LIMITS)
    };
    vector::open(&input.source, input.format, options)
}

/// Returns the outline of each feature, and how the layer is measured.
pub fn read(call: &Call, input: &Input, reply: &mut Reply) -> Result<Value> {
    let session = call.session()?;
    let mut layer = open(call, input, &session)?;
    // If the measure is in doubt, the search will say so, beside the control that settles it.
    let measure = session.measure(&layer.coordinates()).unwrap_or_default();
    reply.notes.append(&mut layer.notes);
    let (mut features, mut first_error, mut points) = (Vec::new(), None, Vec::<Point>::new());
    for raw in layer.features {
        let Feature {
            id,
            attributes,
            geometry,
        } = raw?.decode();
        let shape = geometry
            .and_then(Geometry::into_shape)
            .unwrap_or_else(|error| {
                first_error.get_or_insert(error);
                Shape::default()
            });
        let is_plain = shape.curved.is_empty() && shape.heights.iter().all(Vec::is_empty);
        let (mut polygons, obstacles) = shape.into_drawn();
        let mut obstacles = Vec::from_iter(obstacles.into_iter().map(chains_of));
        if let Some(ground) = measure.ground {
            ground.unwrap_for_drawing(&mut polygons, &mut obstacles);
        }
        points.extend(polygons.iter().flatten().flatten());
        if points.len() > MOST_VERTICES {
            return Err(Error::new(format!(
                "this page draws up to {MOST_VERTICES} vertices: run inrect find on the file"
            )));
        }
        features.push(json!({
            "name": name_in(&attributes).or(id.as_ref()),
            "isPlain": is_plain && obstacles.is_empty(),
            "metric": metric_of(&measure, bounds_of(polygons.iter().flatten().flatten().copied())),
            "polygons": polygons,
            "obstacles": obstacles,
            "feature": (id.is_some() || !attributes.is_empty()).then(|| json!([id, attributes]).to_string()),
        }));
    }
    if points.is_empty() {
        return Err(first_error.unwrap_or_else(|| Error::new("this holds no polygon")));
    }
    let crs = &layer.crs;
    let code = crs
        .code()
        .filter(|_| crs.is_listed())
        .map(ToString::to_string);
    Ok(json!({
        "features": features,
        "crs": code.as_deref().or(crs.wkt()).filter(|_| !crs.says_nothing()),
        // Only then does the option `crs` say all that the file does.
        "hasPlainCrs": code.is_some() || !crs.is_stated(),
        "isYDown": layer.canvas.is_some(),
        "metric": metric_of(&measure, bounds_of(points.into_iter())),
    }))
}

/// Returns the rings of an obstacle. A line or a point is one ring that does not close.
fn chains_of(obstacle: Obstacle) -> Polygon {
    match obstacle {
        Obstacle::Polygon(mut rings) => {
            for ring in &mut rings {
                ring.extend(ring.first().copied());
            }
            rings
        }
        Obstacle::Line(points) => vec![points],
        Obstacle::Point(point) => vec![vec![point; 2]],
        _ => Vec::new(),
    }
}

/// Returns the length of a step along x and along y, and whether that holds within these bounds.
fn metric_of(measure: &Measure, [min, max]: [Point; 2]) -> Value {
    let scale_at = |y| measure.ground.map_or([1.0; 2], |ground| ground.scale_at(y));
    let scale = scale_at(min[1].midpoint(max[1]));
    let is_near =
        |other: Point| (0..2).all(|axis| (other[axis] / scale[axis] - 1.0).abs() <= GREATEST_ERROR);
    json!({
        "scale": scale,
        "isTrue": is_near(scale_at(min[1])) && is_near(scale_at(max[1])),
        "units": measure.units.as_deref(),
    })
}

pub fn search(
    call: &Call,
    input: &Input,
    output: Option<&Memory>,
    reply: &mut Reply,
) -> Result<Value> {
    let session = call.session()?;
    let mut layer = open(call, input, &session)?;
    let session = with_obstacles(session, call, &layer)?;
    let (request, measure) = (session.request(), session.measure(&layer.coordinates())?);
    let own: Option<(Option<Value>, Attributes)> = call
        .feature
        .as_deref()
        .map(serde_json::from_str)
        .transpose()?;
    if let Some((_, attributes)) = &own {
        // GeoJSON has no types of columns.
        let field_of = |name: &String| Field {
            name: name.clone(),
            kind: FieldType::Text,
        };
        layer.fields = attributes.keys().map(field_of).collect();
    }
    request.check_columns(&Vec::from_iter(
        layer.fields.iter().map(|field| &*field.name),
    ))?;
    let schema = Schema {
        crs: measure.crs.clone(),
        units: layer.units,
        fields: layer.fields,
        canvas: layer.canvas,
    };
    let columns = ResultColumns::new(request, false);
    let mut output = output
        .map(|memory| call.output(memory, schema, &columns))
        .transpose()?;

    let (mut features, mut tally) = (Vec::new(), Tally::default());
    for (index, raw) in layer.features.enumerate() {
        let Feature {
            id,
            attributes,
            geometry,
        } = raw?.decode();
        let (id, attributes) = own.clone().unwrap_or((id, attributes));
        let attribute =
            |name: &str| OptionValue::of_attribute(attributes.get(name)?, layer.has_decimal_commas);
        let outcome = geometry.and_then(Geometry::into_shape).and_then(|shape| {
            let solution =
                reply.timed(|| session.solve_with(Region::Feature(&shape, &measure), &attribute));
            Ok((solution?, shape))
        });
        let row = Row {
            id,
            attributes,
            ..Row::default()
        };
        let mut write = |result| match &mut output {
            Some(output) => columns
                .rows(row.clone(), "", result)
                .each(|row| output.write(row)),
            None => Ok(()),
        };
        match &outcome {
            Ok((solution, shape)) => {
                let mut results = Vec::new();
                for record in &solution.records {
                    write(Ok(record))?;
                    results.push(result_of(record, request, |all| {
                        place(all, shape, measure.ground)
                    }));
                }
                for warning in &solution.warnings {
                    tally.add(index, warning.clone());
                }
                features.push(json!({"results": results}));
            }
            Err(error) => {
                let failure = failure_of(error, call);
                write(Err(failure["message"].as_str().unwrap_or_default()))?;
                features.push(json!({"error": failure}));
            }
        }
    }
    for Counted { warning, count, .. } in tally.take() {
        reply.notes.push(match features.len() {
            1 => warning,
            all => warning.within(format_args!("{count} of {all} features")),
        });
    }
    reply.notes.extend(session.finish()?);
    if let Some(output) = output {
        reply.notes = output.commit()?;
    }
    Ok(json!({"features": features}))
}

/// Adds the obstacles that were drawn. They lie on the region's canvas, so they share its CRS.
fn with_obstacles(session: Session, call: &Call, layer: &Layer) -> Result<Session> {
    let Some(wkt) = &call.obstacles else {
        return Ok(session);
    };
    let geometries = Geometries {
        list: vec![parse_text(wkt, LIMITS)?],
        coordinates: layer.coordinates(),
    };
    let (table, request) = (AttributeTable::default(), session.request());
    let obstacles =
        ObstacleLayer::with_attributes(Role::Obstacles, None, geometries, &table, request);
    session.with_layers(vec![
        obstacles.map_err(|error: Diagnostic| error.of_option("obstacles"))?,
    ])
}

/// Moves rectangles to the side of the antimeridian on which their region is drawn.
fn place(chains: &mut Vec<Vec<Point>>, shape: &Shape, ground: Option<Ground>) {
    if let Some(ground) = ground {
        let mut others = Vec::from_iter(chains.drain(..).map(|chain| vec![chain]));
        ground.unwrap_for_drawing(&mut shape.clone().into_drawn().0, &mut others);
        chains.extend(others.into_iter().flatten());
    }
}
