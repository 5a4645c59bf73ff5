//! The elements that are drawn, in order, with what they inherit.

use std::sync::Arc;

use inrect_query::geometry::curve::{Curve, LARGEST_NUMBER, Transform, bounds_of};
use roxmltree::Node;

use super::cascade::Cascade;
use super::clip::Clip;
use super::figure::Figure;
use super::layers::{Layers, is_layer, label_of, names_of};
use super::links::{Links, split_url};
use super::outline::{self, SHAPES};
use super::page::Page;
use super::paint::Paint;
use super::style::{Style, is_attribute};
use super::viewport::Viewport;
use super::width;
use crate::vector::drawing::LayerNames;
use crate::vector::xml::{Lines, children, text_of};
use crate::vector::{Geometry, Request};
use crate::{Error, Result};

const SVG: &str = "http://www.w3.org/2000/svg";

/// The elements that draw others.
pub(super) const GROUPS: [&str; 5] = ["svg", "g", "a", "switch", "use"];

/// The elements that are drawn, but have no outline that could be read.
const OTHERS: [&str; 4] = ["text", "flowRoot", "image", "foreignObject"];

/// What holds within an element.
#[derive(Clone)]
struct State<'a> {
    style: Style<'a>,
    transform: Transform,
    viewport: Viewport,
    clips: Vec<Arc<Clip>>,
    layer: &'a str,
    /// Whether `--layer` names a group around it.
    is_wanted: bool,
    /// Whether it is part of a clip path, where only geometry counts.
    is_clipping: bool,
    /// What cannot be read of it or of a group around it. That matters only if something in it is read.
    fault: Option<Error>,
    depth: u32,
}

#[derive(Default)]
pub(super) struct Found {
    pub figures: Vec<Figure>,
    /// The filled shapes whose own geometry is not valid, each with the number of figures before it.
    pub invalid: Vec<(usize, Option<String>, Error)>,
    pub texts_and_images: usize,
    pub hidden: usize,
}

pub(super) struct Walker<'a> {
    request: Request<'a>,
    cascade: &'a Cascade<'a>,
    links: &'a Links<'a>,
    page: &'a Page,
    layers: Layers<'a>,
    lines: Lines,
    /// How many vertices were made for clips and wide strokes.
    vertices: u64,
    found: Found,
}

impl<'a> Walker<'a> {
    pub fn walk(
        root: Style<'a>,
        cascade: &'a Cascade<'a>,
        links: &'a Links<'a>,
        page: &'a Page,
        request: Request<'a>,
    ) -> Result<Found> {
        let node = root.node;
        let (layers, lines) = (Layers::new(node, request), Lines::new(node.document()));
        let mut walker = Self { request, cascade, links, page, layers, lines, vertices: 0, found: Found::default() };
        let outermost = State {
            style: root,
            transform: page.transform,
            viewport: page.viewport,
            clips: Vec::new(),
            layer: "",
            is_wanted: false,
            is_clipping: false,
            fault: None,
            depth: 0,
        };
        walker.visit(node, &outermost)?;
        walker.layers.check()?;
        Ok(walker.found)
    }

    fn visit(&mut self, node: Node<'a, 'a>, outer: &State<'a>) -> Result<()> {
        let name = node.tag_name().name();
        let user = (outer.style.node.tag_name().name() == "use").then_some(&outer.style);
        let is_group = GROUPS.contains(&name) || (name == "symbol" && user.is_some());
        let is_foreign = node.tag_name().namespace().is_some_and(|space| space != SVG);
        let is_named = |names: LayerNames| names_of(node).any(|own| names.contains(own));
        if is_foreign
            || !(is_group || OTHERS.contains(&name) || SHAPES.contains(&name))
            || is_named(self.layers.unwanted)
        {
            return Ok(());
        }
        self.request.limits.check_nesting(outer.depth.saturating_sub(1))?;
        let style = Style::new(node, self.cascade.of(node), Some(&outer.style));
        let is_wanted = is_named(self.layers.wanted);
        if style.is_hidden() && !is_wanted {
            self.found.hidden += 1;
            return Ok(());
        }
        let mut state =
            State { style, is_wanted: is_wanted || outer.is_wanted, depth: outer.depth + 1, ..outer.clone() };
        if is_layer(node) || (state.layer.is_empty() && name == "g") {
            state.layer = names_of(node).next().unwrap_or_default();
        }
        let place = self.lines.place(node);
        if state.fault.is_none() {
            state.fault = self.enter(&mut state, user).err().map(|error| error.within(place));
        }
        match name {
            "use" => match self.links.target_of(node) {
                Ok(Some(target)) => self.visit(target, &state),
                Ok(None) if !self.request.as_obstacles => Ok(()),
                _ if !state.is_clipping && !self.layers.admits(None, state.is_wanted) => Ok(()),
                Ok(None) => Err(Error::new("this use refers to nothing in the file").within(place)),
                Err(error) => Err(error.within(place)),
            },
            "switch" => chosen_by_switch(node).map_or(Ok(()), |child| self.visit(child, &state)),
            _ if is_group => node.children().filter(Node::is_element).try_for_each(|child| self.visit(child, &state)),
            _ => self.draw(state, user.map_or(node, |user| user.node)),
        }
    }

    /// Applies an element's own transform, viewport and clip path. `user` is the `use` that leads straight to it.
    fn enter(&mut self, state: &mut State<'a>, user: Option<&Style<'a>>) -> Result<()> {
        let style = state.style.clone();
        style.check(self.request.as_obstacles)?;
        self.check_effects(&style)?;
        let (transform, is_root) = (style.transform()?, state.depth == 1);
        // The page itself would move, about its centre.
        if is_root && transform.0 != Transform::IDENTITY.0 {
            return Err(style.not_understood("transform"));
        }
        state.transform = state.transform.after(&transform);
        let name = style.node.tag_name().name();
        if name == "use" {
            let shift = Transform::onto(state.viewport.pair(&style, ["x", "y"])?, [1.0, 0.0], [0.0, 1.0]);
            state.transform = state.transform.after(&shift);
        }
        if let Some(clip) = self.clip_path(state)? {
            state.clips.push(Arc::new(clip));
        }
        if matches!(name, "svg" | "symbol") {
            let (mut shown, outside) = (self.page.shown, state.transform);
            if !is_root {
                let (corners, transform, viewport) = state.viewport.enter(&style, user)?;
                (shown, state.transform, state.viewport) = (Some(corners), outside.after(&transform), viewport);
            }
            let is_clipped = style.keyword("overflow", &["visible", "auto", "hidden", "scroll", "clip"])? >= 2;
            if let Some(corners) = shown.filter(|_| is_clipped) {
                state.clips.push(Arc::new(Clip::rectangle(corners, outside)?));
            }
        }
        Ok(())
    }

    /// Fails on a filter or an animation that could move or hide a shape.
    fn check_effects(&self, style: &Style) -> Result<()> {
        if let Some((url, _)) = split_url(style.get("filter"))
            && self.links.find(url)?.is_some_and(|filter| !self.links.keeps_shape(filter))
        {
            return Err(style.not_understood("filter"));
        }
        let is_animation = |child: Node| match child.tag_name().name() {
            "animateTransform" | "animateMotion" => true,
            "animate" | "set" => child.attribute("attributeName").is_some_and(|name| {
                let is_colour = matches!(name, "fill" | "stroke" | "color");
                (is_attribute(name) && !is_colour) || matches!(name, "points" | "x1" | "y1" | "x2" | "y2" | "viewBox")
            }),
            _ => false,
        };
        if style.node.children().any(is_animation) {
            return Err(Error::new("an animation changes this element: remove it, or use --skip-layer"));
        }
        Ok(())
    }

    /// The area that an element's `clip-path` shows.
    fn clip_path(&mut self, clipped: &State<'a>) -> Result<Option<Clip>> {
        let value = clipped.style.get("clip-path");
        if value == "none" {
            return Ok(None);
        }
        let (url, _) = split_url(value).ok_or_else(|| clipped.style.not_understood("clip-path"))?;
        let Some(node) = self.links.find(url)?.filter(|node| node.tag_name().name() == "clipPath") else {
            return Ok(None);
        };
        let limits = self.request.limits;
        // Its content inherits from the elements around it, and not from the one that it clips.
        let mut style = Style::new(node, self.cascade.of(node), None);
        let ancestors: Vec<Node> = node.ancestors().take(limits.nesting as usize).collect();
        for &ancestor in ancestors.iter().rev() {
            style = Style::new(ancestor, self.cascade.of(ancestor), Some(&style));
        }
        style.check(false)?;
        let mut state =
            State { style, clips: Vec::new(), is_clipping: true, depth: clipped.depth + 1, ..clipped.clone() };
        limits.check_nesting(clipped.depth)?;
        let own_clip = self.clip_path(&state)?;
        state.clips.extend(own_clip.map(Arc::new));
        state.transform = state.transform.after(&state.style.transform()?);
        if node.attribute("clipPathUnits") == Some("objectBoundingBox") {
            state.transform = state.transform.after(&outline::onto_bounds(&clipped.style, clipped.viewport, limits)?);
        }
        let outside = std::mem::take(&mut self.found);
        let mut members = node.children().filter(|child| child.is_element() && child.tag_name().name() != "g");
        let outcome = members.try_for_each(|child| self.visit(child, &state));
        let inside = std::mem::replace(&mut self.found, outside);
        outcome?;
        let mut area = Geometry::default();
        for figure in inside.figures {
            let own = figure.area(0.0, limits)?;
            self.vertices += own.vertex_count();
            limits.check_vertices(self.vertices)?;
            area.polygons.extend(own.polygons);
            area.cuts.extend(own.cuts);
        }
        Clip::new(area).map(Some)
    }

    /// `named` is the element whose id and name the figure gets.
    fn draw(&mut self, state: State<'a>, named: Node) -> Result<()> {
        let place = self.lines.place(state.style.node);
        let stroke = if state.is_clipping { Ok(None) } else { Paint::of(&state.style, "stroke", self.links) };
        if !state.is_clipping && stroke.as_ref().is_ok_and(|&stroke| !self.layers.admits(stroke, state.is_wanted)) {
            return Ok(());
        }
        if let Some(fault) = state.fault {
            return Err(fault);
        }
        let added = stroke.and_then(|stroke| match OTHERS.contains(&state.style.node.tag_name().name()) {
            true => self.pass_over(&state),
            false => self.add_figure(state, stroke, named),
        });
        added.map_err(|error| error.within(place))
    }

    /// Text and images have no outlines here, so they are an error wherever their outlines would count.
    fn pass_over(&mut self, state: &State<'a>) -> Result<()> {
        let node = state.style.node;
        let is_text = matches!(node.tag_name().name(), "text" | "flowRoot");
        let mut runs =
            node.descendants().filter(|run| is_text && run.is_element() && !text_of(*run).is_empty()).peekable();
        if (is_text && runs.peek().is_none()) || state.style.get("visibility") != "visible" {
            return Ok(());
        }
        let mut is_cut = false;
        for run in runs {
            let style = Style::new(run, self.cascade.of(run), Some(&state.style));
            let [fill, stroke] = ["fill", "stroke"].map(|name| Paint::of(&style, name, self.links));
            is_cut |= matches!((fill, stroke), (Ok(None), Ok(Some(_))));
        }
        if is_cut || state.is_clipping || self.request.as_obstacles {
            let name = node.tag_name().name();
            return Err(Error::new(format!(
                "the outline of this {name} would count, and cannot be read: convert it to paths, or choose other layers"
            )));
        }
        self.found.texts_and_images += 1;
        Ok(())
    }

    fn add_figure(&mut self, state: State<'a>, stroke: Option<Paint>, named: Node) -> Result<()> {
        let (style, node) = (&state.style, state.style.node);
        let fill = if state.is_clipping { Some(Paint::Other) } else { Paint::of(style, "fill", self.links)? };
        if style.keyword("visibility", &["visible", "hidden", "collapse"])? > 0 || fill.or(stroke).is_none() {
            self.found.hidden += 1;
            return Ok(());
        }
        let (id, place) = (named.attribute("id").or(node.attribute("id")).map(Into::into), self.lines.place(node));
        let mut subpaths = match outline::subpaths(style, state.viewport) {
            Ok(subpaths) => subpaths,
            // A line may cut any part, but a plain fill is a feature of its own.
            Err(error) if stroke.is_none() && !state.is_clipping => {
                self.found.invalid.push((self.found.figures.len(), id, error.within(place)));
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let fill = fill.filter(|_| subpaths.iter().any(|subpath| outline::has_area(subpath)));
        if subpaths.is_empty() || fill.or(stroke).is_none() {
            return Ok(());
        }
        let mut stroke_area = Vec::new();
        if self.request.as_obstacles && stroke.is_some() {
            for line in width::wide_lines(style, &subpaths, state.transform, state.viewport, self.page.pixel)? {
                stroke_area.extend(line.polygons(self.request.limits, &mut self.vertices)?);
            }
        }
        subpaths.iter_mut().flatten().for_each(|curve| curve.transform(&state.transform));
        let controls = || subpaths.iter().flatten().flat_map(Curve::control_points);
        if !controls().flatten().all(|coordinate| coordinate.abs() <= LARGEST_NUMBER) {
            return Err(Error::new("a coordinate is not finite, or is beyond ±1e50"));
        }
        let bounds = bounds_of(controls());
        let cutting = state.clips.iter().filter(|clip| !clip.shows(bounds));
        self.vertices += cutting.map(|clip| clip.vertex_count()).sum::<u64>();
        self.request.limits.check_vertices(self.vertices)?;
        let name_of = |node: Node| children(node, "title").next().map(text_of).or(label_of(node).map(Into::into));
        let rule = if state.is_clipping { "clip-rule" } else { "fill-rule" };
        self.found.figures.push(Figure {
            id,
            name: name_of(named).or_else(|| name_of(node)),
            layer: state.layer.into(),
            place,
            bounds,
            subpaths,
            fill,
            is_even_odd: fill.is_some() && style.keyword(rule, &["nonzero", "evenodd"])? == 1,
            stroke,
            stroke_area,
            clips: state.clips,
        });
        Ok(())
    }
}

/// The first child that needs no extension and no particular language.
fn chosen_by_switch<'a>(switch: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    switch.children().filter(Node::is_element).find(|child| {
        !matches!(child.tag_name().name(), "title" | "desc" | "metadata")
            && !child.has_attribute("requiredExtensions")
            && !child.has_attribute("systemLanguage")
    })
}
