//! The elements that are drawn, in order, with what they inherit.

use std::collections::{BTreeMap, HashMap};

use inrect_query::geometry::curve::{Curve, LARGEST_NUMBER, Transform};
use roxmltree::{Document, Node};

use super::outline::{self, SHAPES};
use super::style::{Style, Styles};
use super::viewport::Viewport;
use crate::error::quoted;
use crate::vector::Request;
use crate::vector::drawing::Place;
use crate::vector::xml::{Lines, XLINK, children, text_of};
use crate::{Error, Result};

const SVG: &str = "http://www.w3.org/2000/svg";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

/// What an element counts against the limit on vertices besides its points, since `use` multiplies elements.
const ELEMENT_VERTICES: u64 = 16;

pub(super) struct Figure {
    pub id: Option<String>,
    pub name: Option<String>,
    pub place: Place,
    pub subpaths: Result<Vec<Vec<Curve>>>,
    pub paint: Paint,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    Filled { is_even_odd: bool },
    Stroked,
}

#[derive(Clone, Copy)]
struct Inherited<'a> {
    transform: Transform,
    viewport: Viewport,
    /// For the fill and for the stroke: whether it has a colour, and whether it has any opacity.
    paints: [[bool; 2]; 2],
    is_visible: bool,
    is_clipped: bool,
    fill_rule: Option<&'a str>,
    /// The `use` that leads straight here.
    user: Option<Node<'a, 'a>>,
    depth: u32,
}

pub(super) struct Walker<'a> {
    request: Request<'a>,
    styles: Styles<'a>,
    lines: Lines,
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    vertices: u64,
    figures: Vec<Figure>,
    remarks: BTreeMap<&'static str, usize>,
}

impl<'a> Walker<'a> {
    /// With the notes on them.
    pub fn figures(
        document: &'a Document<'a>,
        sheet: &'a str,
        request: Request<'a>,
    ) -> Result<(Vec<Figure>, Vec<String>)> {
        let root = document.root_element();
        let mut walker = Self {
            request,
            styles: Styles::new(sheet)?,
            lines: Lines::new(document),
            by_id: document.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect(),
            vertices: 0,
            figures: Vec::new(),
            remarks: BTreeMap::new(),
        };
        let outermost = Inherited {
            transform: Transform::IDENTITY,
            viewport: Viewport::of_root(root),
            paints: [[true, true], [false, true]],
            is_visible: true,
            is_clipped: false,
            fill_rule: None,
            user: None,
            depth: 0,
        };
        walker.visit(root, outermost)?;
        Ok((walker.figures, walker.remarks.iter().map(|(what, count)| format!("{count} {what}")).collect()))
    }

    fn remark(&mut self, what: &'static str) {
        *self.remarks.entry(what).or_default() += 1;
    }

    fn visit(&mut self, node: Node<'a, 'a>, outer: Inherited<'a>) -> Result<()> {
        let name = node.tag_name().name();
        let is_symbol = name == "symbol" && outer.user.is_some();
        let is_group = is_symbol || matches!(name, "svg" | "g" | "a" | "switch" | "use");
        let is_other = matches!(name, "text" | "image" | "foreignObject");
        if node.tag_name().namespace().is_some_and(|space| space != SVG)
            || !(is_group || is_other || SHAPES.contains(&name))
        {
            return Ok(());
        }
        let style = self.styles.of(node);
        if style.get("display") == Some("none") || style.get("opacity").is_some_and(is_zero) {
            self.remark("hidden elements are left out");
            return Ok(());
        }
        if is_other {
            self.remark("texts and images are left out");
            return Ok(());
        }
        let (inner, members) = self.enter(node, &style, outer).map_err(|error| error.within(self.lines.place(node)))?;
        if !is_group {
            self.draw(node, outer.user.unwrap_or(node), inner);
        }
        members.into_iter().try_for_each(|member| self.visit(member, inner))
    }

    /// What holds within an element, and the elements that it draws.
    fn enter(
        &mut self,
        node: Node<'a, 'a>,
        style: &Style<'a>,
        outer: Inherited<'a>,
    ) -> Result<(Inherited<'a>, Vec<Node<'a, 'a>>)> {
        self.vertices += ELEMENT_VERTICES;
        self.request.limits.check_vertices(self.vertices)?;
        self.request.limits.check_nesting(outer.depth.saturating_sub(1))?;
        let paints = |name| style.get(name).map(|paint| !matches!(paint, "none" | "transparent"));
        let mut inner = Inherited {
            transform: outer.transform.after(&transform_of(style)?),
            paints: [0, 1].map(|index| {
                let [colour, opacity] = [["fill", "fill-opacity"], ["stroke", "stroke-opacity"]][index];
                let [has_colour, has_opacity] = outer.paints[index];
                [paints(colour).unwrap_or(has_colour), style.get(opacity).map_or(has_opacity, |value| !is_zero(value))]
            }),
            is_visible: style.get("visibility").map_or(outer.is_visible, |value| value == "visible"),
            is_clipped: outer.is_clipped || ["clip-path", "mask"].into_iter().any(|name| paints(name) == Some(true)),
            fill_rule: style.get("fill-rule").or(outer.fill_rule),
            user: None,
            depth: outer.depth + 1,
            ..outer
        };
        let elements = node.children().filter(Node::is_element);
        let members = match node.tag_name().name() {
            "svg" | "symbol" if outer.depth > 0 => {
                let (transform, viewport) = outer.viewport.enter(node, outer.user)?;
                if node.tag_name().name() == "svg" {
                    self.remark("inner <svg> elements do not clip their shapes");
                }
                (inner.transform, inner.viewport) = (inner.transform.after(&transform), viewport);
                elements.collect()
            }
            "svg" | "g" | "a" => elements.collect(),
            "switch" => {
                let is_plain =
                    |child: &Node| !child.has_attribute("requiredExtensions") && !child.has_attribute("systemLanguage");
                elements
                    .filter(|child| !matches!(child.tag_name().name(), "title" | "desc" | "metadata"))
                    .filter(is_plain)
                    .take(1)
                    .collect()
            }
            "use" => {
                let shift = Transform::onto(outer.viewport.pair(node, ["x", "y"])?, [1.0, 0.0], [0.0, 1.0]);
                (inner.transform, inner.user) = (inner.transform.after(&shift), Some(node));
                let link = node.attribute((XLINK, "href")).or(node.attribute("href")).unwrap_or_default();
                let target = link.trim().strip_prefix('#').and_then(|id| self.by_id.get(id)).copied();
                if target.is_none() {
                    self.remark("uses of what is not in this file are left out");
                }
                target.into_iter().collect()
            }
            _ => Vec::new(),
        };
        Ok((inner, members))
    }

    /// `named` is the element whose id and name it gets.
    fn draw(&mut self, node: Node, named: Node, state: Inherited) {
        if !state.is_visible || !state.paints.contains(&[true; 2]) {
            return self.remark("hidden elements are left out");
        }
        let subpaths = placed_outlines(node, &state);
        let curves = subpaths.iter().flatten().flatten();
        self.vertices += curves.map(|curve| curve.0.len() as u64).sum::<u64>();
        if state.is_clipped {
            self.remark("shapes are clipped or masked, and are taken whole");
        }
        let name_of = |node: Node| {
            children(node, "title").next().map(text_of).or(node.attribute((INKSCAPE, "label")).map(Into::into))
        };
        self.figures.push(Figure {
            id: named.attribute("id").or(node.attribute("id")).map(Into::into),
            name: name_of(named).or_else(|| name_of(node)),
            place: self.lines.place(node),
            subpaths,
            paint: match state.is_filled() && node.tag_name().name() != "line" {
                true => Paint::Filled { is_even_odd: state.fill_rule == Some("evenodd") },
                false => Paint::Stroked,
            },
        });
    }
}

impl Inherited<'_> {
    fn is_filled(&self) -> bool {
        self.paints[0] == [true; 2]
    }
}

fn is_zero(opacity: &str) -> bool {
    opacity.trim_end_matches('%').parse() == Ok(0.0)
}

fn placed_outlines(node: Node, state: &Inherited) -> Result<Vec<Vec<Curve>>> {
    let mut outlines = outline::subpaths(node, state.viewport)?;
    outlines.iter_mut().flatten().for_each(|curve| curve.transform(&state.transform));
    if !outlines.iter().flatten().flat_map(Curve::control_points).flatten().all(|value| value.abs() <= LARGEST_NUMBER) {
        return Err(Error::new("a coordinate is not finite, or is beyond ±1e50"));
    }
    Ok(outlines)
}

fn transform_of(style: &Style) -> Result<Transform> {
    let Some(text) = style.get("transform").filter(|&text| text != "none") else { return Ok(Transform::IDENTITY) };
    if style.get("transform-origin").is_some_and(|origin| origin.contains(|c: char| !"0px% ".contains(c))) {
        return Err(Error::new("transform-origin is not supported: apply the transform first"));
    }
    // A style gives the units that an attribute implies.
    let plain = text.replace("px", "").replace("deg", "");
    let svgtypes::Transform { a, b, c, d, e, f } =
        plain.parse().map_err(|error| Error::new(format!("the transform {} is not valid: {error}", quoted(text))))?;
    Ok(Transform::onto([e, f], [a, b], [c, d]))
}
