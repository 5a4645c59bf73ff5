//! The syntaxes that the table of options refers to. Each turns a [`Value`] into one type.

use std::borrow::Cow;
use std::sync::Arc;

use inrect::Aspect;
use inrect::grid::Allowance;
use inrect::layout::Pattern;
use inrect::polygon::Angles;
use inrect_data::crs::Crs;
use inrect_data::geometry::Point;
use inrect_data::pixels::{Background, Resample};
use inrect_data::{Error, Result, Units};

use super::key::Key;
use super::pixel_scale::PixelScale;
use super::value::Value;

/// The form of a value. Python and JavaScript have one check of types for each form, so that an
/// option of a known form needs no code of its own there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueType {
    Switch,
    Number,
    WholeNumber,
    /// A switch, or a whole number that limits what it switches on.
    SwitchOrLimit,
    /// One or several numbers and ranges of numbers.
    Ranges,
    Text,
    NumberOrText,
    /// A name, a number, or red, green and blue.
    Colour,
    Distance,
    /// For each of several layers, one distance, or `@` and the name of a column.
    Distances,
    /// The name of a column, whose value for each region the request then holds.
    Column,
    /// The code or the definition of a CRS.
    Crs,
    /// A width and a height.
    Size,
    /// A size, or one number for both directions.
    Gap,
    Point,
    /// A point, or the word `centroid`.
    Near,
    /// A layer of geometries, which the front end passes to the session.
    Layer,
    /// A raster, which the front end passes with each image.
    Raster,
    /// Anything, as the request records only that the option was given.
    Presence,
}

/// What the rectangle should be nearest to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Near {
    Centroid,
    Point(Point),
}

/// The distance to keep from a layer to avoid.
#[derive(Clone, Debug, PartialEq)]
pub enum Distance {
    Shared(f64),
    /// Each obstacle has its own, in the column of this name.
    Column(String),
}

impl Distance {
    pub(crate) fn shared(&self) -> Option<f64> {
        match self {
            Self::Shared(distance) => Some(*distance),
            Self::Column(_) => None,
        }
    }
}

/// The pitch of a roof.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slope {
    Degrees(f64),
    /// Each polygon has the plane of its own z values.
    FromHeights,
}

/// How to read an option of type `T`, and how its value depends on the unit of length.
pub(super) struct Syntax<T> {
    pub value_type: ValueType,
    pub read: fn(&Value) -> Result<T>,
    /// Returns the lengths in a value, with 0 for none.
    pub lengths: fn(&T) -> [f64; 2],
    pub convert_to_pixels: fn(&mut T, &PixelScale),
}

/// Makes the syntax of a value that holds no length and no point.
const fn unitless<T>(value_type: ValueType, read: fn(&Value) -> Result<T>) -> Syntax<T> {
    Syntax {
        value_type,
        read,
        lengths: |_| [0.0; 2],
        convert_to_pixels: |_, _| (),
    }
}

pub(super) const SWITCH: Syntax<bool> = unitless(ValueType::Switch, read_switch);
pub(super) const YES_OR_NO: Syntax<Option<bool>> =
    unitless(ValueType::Switch, |value| read_switch(value).map(Some));
pub(super) const LAYER: Syntax<bool> = unitless(ValueType::Layer, |_| Ok(true));
pub(super) const RASTER: Syntax<bool> = unitless(ValueType::Raster, |_| Ok(true));
pub(super) const PRESENCE: Syntax<bool> = unitless(ValueType::Presence, |_| Ok(true));

pub(super) const TEXT: Syntax<Option<String>> =
    unitless(ValueType::Text, |value| Ok(Some(value.to_string())));
pub(super) const NUMBER: Syntax<Option<f64>> =
    unitless(ValueType::Number, |value| number(value).map(Some));
pub(super) const RANGES: Syntax<Option<Vec<[f64; 2]>>> = unitless(ValueType::Ranges, |value| {
    let listed = value.to_text();
    let ranges = listed
        .split(',')
        .filter(|_| !value.items().is_empty())
        .map(range);
    ranges.collect::<Result<_>>().map(Some)
});

/// A level of a pixel's band.
pub(super) const LEVEL: Syntax<Option<f64>> =
    unitless(ValueType::Number, |value| match number(value)? {
        level if level.is_finite() && level >= 0.0 => Ok(Some(level)),
        _ => Err(Error::new("must be a finite number, 0 or more")),
    });

pub(super) const COUNT: Syntax<Option<usize>> =
    unitless(ValueType::WholeNumber, |value| match whole_number(value) {
        Some(0) => Err(Error::new("must be 1 or more")),
        Some(count) => Ok(Some(count)),
        None => Err(value.is_not("a whole number, 1 or more")),
    });

pub(super) const PIXEL_COUNT: Syntax<Option<usize>> = unitless(ValueType::WholeNumber, |value| {
    whole_number(value)
        .map(Some)
        .ok_or_else(|| value.is_not("a whole number, 0 or more"))
});

pub(super) const HOLE_SIZE: Syntax<Option<u64>> =
    unitless(ValueType::SwitchOrLimit, |value| match value {
        Value::Switch(is_on) => Ok(is_on.then_some(u64::MAX)),
        other => match whole_number(other) {
            Some(pixels) => Ok(Some(pixels as u64)),
            None => Err(other.is_not("a whole number of pixels")),
        },
    });

/// A number of pixels, or a percentage of the rectangle's area.
pub(super) const ALLOWANCE: Syntax<Option<Allowance>> =
    unitless(ValueType::NumberOrText, |value| {
        let text = value.to_text();
        let percent = text.trim().strip_suffix('%');
        match (
            percent.and_then(|number| number.trim().parse().ok()),
            whole_number(value),
        ) {
            (Some(percent), _) => Ok(Some(Allowance::percent(percent)?)),
            (_, Some(pixels)) => Ok(Some(Allowance::pixels(pixels as u64))),
            _ => Err(value.is_not("a whole number of pixels, or a percentage such as 0.5%")),
        }
    });

pub(super) const ASPECT: Syntax<Option<Aspect>> = unitless(ValueType::NumberOrText, |value| {
    // A ratio is an exact fraction, so a number means the decimal that the user sees.
    Ok(Some(as_simple_ratio(&value.to_text()).parse()?))
});

pub(super) const ANGLES: Syntax<Option<Angles>> =
    unitless(ValueType::NumberOrText, |value| match value {
        Value::Number(degrees) => Ok(Some(Angles::fixed(*degrees)?)),
        other => Ok(Some(other.to_text().parse()?)),
    });

pub(super) const SLOPE: Syntax<Option<Slope>> =
    unitless(ValueType::NumberOrText, |value| match as_number(value) {
        Some(degrees) => Ok(Some(Slope::Degrees(degrees))),
        None if value.to_text().trim().eq_ignore_ascii_case("z") => Ok(Some(Slope::FromHeights)),
        None => Err(value.is_not("degrees, or z")),
    });

pub(super) const COLOUR: Syntax<Option<Background>> =
    unitless(ValueType::Colour, |value| match value {
        Value::Number(level) if !level.is_nan() => Ok(Some(Background::Value(*level))),
        Value::List(levels) => {
            let bytes = levels
                .iter()
                .map(|level| u8::try_from(whole_number(level)?).ok());
            match bytes.collect::<Option<Vec<u8>>>().as_deref() {
                Some(&[red, green, blue]) => Ok(Some(Background::Colour([red, green, blue]))),
                _ => Err(Error::new("a colour is three whole numbers from 0 to 255")),
            }
        }
        other => other.to_text().parse().map(Some),
    });

pub(super) const PATTERN: Syntax<Option<Pattern>> =
    unitless(ValueType::Text, |value| Ok(Some(value.to_text().parse()?)));
pub(super) const RESAMPLE: Syntax<Option<Resample>> =
    unitless(ValueType::Text, |value| value.to_text().parse().map(Some));
pub(super) const UNITS: Syntax<Option<Units>> =
    unitless(ValueType::Text, |value| value.to_text().parse().map(Some));

pub(super) const DISTANCE: Syntax<f64> = Syntax {
    value_type: ValueType::Distance,
    read: number,
    lengths: |&distance| [distance, 0.0],
    convert_to_pixels: |distance, scale| *distance = scale.distance_rounded_up(*distance),
};

/// Only polygons have obstacles, so these distances are never converted to pixels.
pub(super) const DISTANCES: Syntax<Vec<Distance>> = Syntax {
    lengths: |distances| {
        // The distances in a column are not known here, so any length stands for them.
        let lengths = distances.iter().map(|one| one.shared().unwrap_or(1.0));
        [lengths.fold(0.0, f64::max), 0.0]
    },
    ..unitless(ValueType::Distances, |value| {
        let read = |item: &Value| match item.column_of_obstacles() {
            Some(name) => Ok(Distance::Column(name.into())),
            None => read_distance(item).map(Distance::Shared),
        };
        value.items().iter().map(read).collect()
    })
};

pub(super) const KEY: Syntax<Option<Key>> =
    unitless(ValueType::Column, |value| Ok(Some(Key::of(value))));

pub(super) const CRS: Syntax<Option<Arc<Crs>>> = unitless(ValueType::Crs, |value| {
    let crs = Crs::from_name(&value.to_text());
    if crs.says_nothing() || crs.is_unknown() {
        return Err(value.is_not("a known CRS, such as EPSG:25832"));
    }
    Ok(Some(crs.into()))
});

/// A size that must be reached.
pub(super) const SIZE: Syntax<Option<[f64; 2]>> = Syntax {
    value_type: ValueType::Size,
    read: |value| {
        size(value)
            .map(Some)
            .ok_or_else(|| value.is_not("a width and a height, such as 9x12.5"))
    },
    lengths: |size| size.unwrap_or_default(),
    convert_to_pixels: |size, scale| *size = size.map(|size| scale.size_rounded_up(size)),
};

/// A size that must not be exceeded.
pub(super) const MAX_SIZE: Syntax<Option<[f64; 2]>> = Syntax {
    convert_to_pixels: |size, scale| *size = size.map(|size| scale.size_rounded_down(size)),
    ..SIZE
};

pub(super) const GAP: Syntax<Option<[f64; 2]>> = Syntax {
    value_type: ValueType::Gap,
    read: |value| {
        let gap = as_number(value).map(|gap| [gap; 2]).or_else(|| size(value));
        gap.map(Some)
            .ok_or_else(|| value.is_not("a number, or two such as 0.02x1.5"))
    },
    ..SIZE
};

pub(super) const POINT: Syntax<Option<Point>> = Syntax {
    convert_to_pixels: |point, scale| *point = point.map(|point| scale.target(point)),
    ..unitless(ValueType::Point, |value| {
        pair(value, &[','])
            .map(Some)
            .ok_or_else(|| value.is_not("an x and a y, such as 14.5,-3"))
    })
};

pub(super) const NEAR: Syntax<Option<Near>> = Syntax {
    convert_to_pixels: |near, scale| {
        if let Some(Near::Point(point)) = near {
            *point = scale.position(*point);
        }
    },
    ..unitless(ValueType::Near, |value| {
        match (value, pair(value, &[','])) {
            (_, Some(point)) => Ok(Some(Near::Point(point))),
            (Value::Text(word), _) if word.trim().eq_ignore_ascii_case("centroid") => {
                Ok(Some(Near::Centroid))
            }
            _ => Err(value.is_not("centroid, or an x and a y such as 14.5,-3")),
        }
    })
};

pub(crate) fn read_switch(value: &Value) -> Result<bool> {
    match value {
        Value::Switch(is_on) => Ok(*is_on),
        other => Err(other.is_not("true or false")),
    }
}

fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(*number),
        Value::Text(text) => text.trim().parse().ok(),
        Value::Switch(_) | Value::List(_) => None,
    }
}

fn number(value: &Value) -> Result<f64> {
    as_number(value).ok_or_else(|| value.is_not("a number"))
}

/// Reads a number, or a closed range such as `4..6`, of which one end may be left out.
fn range(text: &str) -> Result<[f64; 2]> {
    let end = |text: &str, open: f64| match text.trim() {
        "" => Some(open),
        text => text.parse().ok(),
    };
    let range = match text.split_once("..") {
        // Three dots could belong to either number.
        Some(_) if text.contains("...") || text.trim() == ".." => None,
        Some((low, high)) => end(low, f64::NEG_INFINITY).zip(end(high, f64::INFINITY)),
        None => text.trim().parse().ok().map(|number| (number, number)),
    };
    match range {
        Some((low, high)) if low <= high => Ok([low, high]),
        _ => Err(Value::from(text).is_not("a number, or a rising range such as 4..6")),
    }
}

/// Reads the distance to keep from an obstacle.
pub(crate) fn read_distance(value: &Value) -> Result<f64> {
    match number(value)? {
        distance if distance.is_finite() && distance >= 0.0 => Ok(distance + 0.0),
        _ => Err(Error::new("a distance must be a finite number, 0 or more")),
    }
}

/// Accepts 3.0 too, since a column of whole numbers with gaps often holds floats.
fn whole_number(value: &Value) -> Option<usize> {
    match value {
        Value::Number(number) if *number >= 0.0 && number.fract() == 0.0 => Some(*number as usize),
        Value::Text(text) => text.trim().trim_end_matches(".0").parse().ok(),
        _ => None,
    }
}

fn pair(value: &Value, separators: &[char]) -> Option<[f64; 2]> {
    match value {
        Value::List(items) if items.len() == 2 => {
            Some([as_number(&items[0])?, as_number(&items[1])?])
        }
        Value::Text(text) => {
            let (first, second) = text.split_once(separators)?;
            Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
        }
        _ => None,
    }
}

fn size(value: &Value) -> Option<[f64; 2]> {
    pair(value, &['x', 'X', '×'])
}

/// Rewrites a ratio that was computed as a float, such as 16 / 9, as the simple fraction that gives
/// that float. If there is none, it is written as a decimal without an exponent.
fn as_simple_ratio(text: &str) -> Cow<'_, str> {
    const LARGEST_DENOMINATOR: f64 = 1e5;
    /// An `Aspect` holds no more decimals than this.
    const DECIMALS: usize = 19;
    let is_computed = text.len() > 15 || text.contains(['e', 'E']);
    let ratio = match text.trim().parse::<f64>() {
        Ok(ratio) if is_computed && ratio.is_normal() && ratio > 0.0 => ratio,
        _ => return text.into(),
    };
    // The convergents of a continued fraction are the best fractions for their denominators.
    let (mut rest, mut before, mut last) = (ratio, [0.0, 1.0], [1.0, 0.0]);
    while last[1] <= LARGEST_DENOMINATOR && last[0] / last[1] != ratio {
        (before, last) = (
            last,
            [0, 1].map(|term| rest.floor() * last[term] + before[term]),
        );
        rest = rest.fract().recip();
    }
    match last {
        [over, under] if under <= LARGEST_DENOMINATOR => format!("{over}:{under}").into(),
        _ if ratio < 1.0 => format!("{ratio:.DECIMALS$}").into(),
        _ => ratio.to_string().into(),
    }
}
