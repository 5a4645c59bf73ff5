//! Lengths, and the boxes that they are measured in.

use inrect_query::geometry::curve::Transform;
use roxmltree::Node;
use svgtypes::{Align, AspectRatio, Length, LengthUnit, ViewBox};

use crate::error::quoted;
use crate::{Error, Result};

/// The pixels in each absolute unit.
const UNITS: [(LengthUnit, &str, f64); 5] = [
    (LengthUnit::Mm, "mm", 96.0 / 25.4),
    (LengthUnit::Cm, "cm", 96.0 / 2.54),
    (LengthUnit::In, "in", 96.0),
    (LengthUnit::Pt, "pt", 96.0 / 72.0),
    (LengthUnit::Pc, "pc", 16.0),
];

/// What a browser gives a drawing that states no size.
const DEFAULT_SIZE: [f64; 2] = [300.0, 150.0];

/// Programs round the size of a page by this share.
const ROUNDING: f64 = 1e-4;

/// The attributes that place a drawing on its page. An output that has the same lies on top of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Canvas(pub(super) Vec<(&'static str, String)>);

impl Canvas {
    pub(super) fn of(root: Node) -> Self {
        let names = ["width", "height", "viewBox", "preserveAspectRatio"];
        Self(names.into_iter().filter_map(|name| Some((name, root.attribute(name)?.into()))).collect())
    }

    /// The name of the user unit if the page makes it one, and else a note on how long it is.
    pub(super) fn units(&self) -> (Option<String>, Option<String>) {
        let get = |wanted| self.0.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.trim());
        let page = |name| {
            let length: Length = get(name)?.parse().ok()?;
            UNITS.iter().find(|unit| unit.0 == length.unit).map(|unit| length.number * unit.2)
        };
        let Some((width, height)) = page("width").zip(page("height")) else { return (None, None) };
        let view = get("viewBox").and_then(|view| view.parse::<ViewBox>().ok());
        let pixels = view.map_or(1.0, |view| (width / view.w).min(height / view.h));
        match UNITS.iter().find(|unit| (pixels / unit.2 - 1.0).abs() < ROUNDING) {
            Some(unit) => (Some(unit.1.into()), None),
            None => (None, Some(format!("lengths are in user units, of {} mm each", (pixels / UNITS[0].2) as f32))),
        }
    }
}

/// The size that percentages refer to.
#[derive(Clone, Copy)]
pub(super) struct Viewport(pub [f64; 2]);

impl Viewport {
    pub fn of_root(root: Node) -> Self {
        let side =
            |name, axis: usize| Self(DEFAULT_SIZE).length(root, name).ok().flatten().unwrap_or(DEFAULT_SIZE[axis]);
        Self(view_box(root).map_or_else(|| [side("width", 0), side("height", 1)], |view| [view.w, view.h]))
    }

    /// `None` if the attribute is missing.
    pub fn length(self, node: Node, name: &str) -> Result<Option<f64>> {
        let Some(text) = node.attribute(name).map(str::trim).filter(|text| !matches!(*text, "" | "auto")) else {
            return Ok(None);
        };
        let fault = || Error::new(format!("{name}={} is no length in px, mm, cm, in, pt, pc or %", quoted(text)));
        let Length { number, unit } = text.parse().map_err(|_| fault())?;
        let [width, height] = self.0;
        let pixels = match unit {
            LengthUnit::None | LengthUnit::Px => 1.0,
            LengthUnit::Percent if name == "r" => width.hypot(height) / 2f64.sqrt() / 100.0,
            LengthUnit::Percent if name == "width" || name.contains('x') => width / 100.0,
            LengthUnit::Percent => height / 100.0,
            _ => UNITS.iter().find(|known| known.0 == unit).ok_or_else(fault)?.2,
        };
        Ok(Some(number * pixels))
    }

    /// With 0 for one that is missing.
    pub fn pair(self, node: Node, [first, second]: [&str; 2]) -> Result<[f64; 2]> {
        Ok([self.length(node, first)?.unwrap_or(0.0), self.length(node, second)?.unwrap_or(0.0)])
    }

    /// The transform into an inner `svg` or a `symbol`, and the viewport there. A `use` may give it another size.
    pub fn enter(self, node: Node, user: Option<Node>) -> Result<(Transform, Self)> {
        let side = |name, axis: usize| -> Result<f64> {
            let given = user.map(|user| self.length(user, name)).transpose()?.flatten();
            Ok(given.or(self.length(node, name)?).unwrap_or(self.0[axis]))
        };
        let (corner, size) = (self.pair(node, ["x", "y"])?, [side("width", 0)?, side("height", 1)?]);
        let Some(view) = view_box(node) else {
            return Ok((Transform::onto(corner, [1.0, 0.0], [0.0, 1.0]), Self(size)));
        };
        let AspectRatio { align, slice, .. } =
            node.attribute("preserveAspectRatio").and_then(|text| text.parse().ok()).unwrap_or_default();
        let stretch = [size[0] / view.w, size[1] / view.h];
        let even = if slice { stretch[0].max(stretch[1]) } else { stretch[0].min(stretch[1]) };
        let scale = if align == Align::None { stretch } else { [even; 2] };
        let (shares, from, inner) = (shares_before(align), [view.x, view.y], [view.w, view.h]);
        let origin = [0, 1].map(|axis| {
            corner[axis] - from[axis] * scale[axis] + shares[axis] * (size[axis] - inner[axis] * scale[axis])
        });
        Ok((Transform::onto(origin, [scale[0], 0.0], [0.0, scale[1]]), Self(inner)))
    }
}

fn view_box(node: Node) -> Option<ViewBox> {
    node.attribute("viewBox")?.parse().ok()
}

/// The shares of the spare room that go to the left and above.
fn shares_before(align: Align) -> [f64; 2] {
    match align {
        Align::None | Align::XMinYMin => [0.0, 0.0],
        Align::XMidYMin => [0.5, 0.0],
        Align::XMaxYMin => [1.0, 0.0],
        Align::XMinYMid => [0.0, 0.5],
        Align::XMidYMid => [0.5, 0.5],
        Align::XMaxYMid => [1.0, 0.5],
        Align::XMinYMax => [0.0, 1.0],
        Align::XMidYMax => [0.5, 1.0],
        Align::XMaxYMax => [1.0, 1.0],
    }
}
