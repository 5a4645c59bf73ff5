//! Turns an element that is drawn into a graphic, or leaves it out, or refuses it.

use inrect_data::geometry::curve::{Curve, is_in_range};
use inrect_data::geometry::planar::bounds_of;
use roxmltree::Node;

use super::{Context, ElementWalker, UNREADABLE};
use crate::vector::svg::colour::Paint;
use crate::vector::svg::graphic::Graphic;
use crate::vector::svg::layers::label_of;
use crate::vector::svg::style::Style;
use crate::vector::svg::{shapes, stroke};
use crate::vector::xml::{children, text_of};
use crate::{Error, Result};

impl<'a> ElementWalker<'a> {
    /// Reads a shape, a path, a text or an image. `named` is the element that gives the graphic its
    /// id and its name.
    pub(super) fn draw(&mut self, context: Context<'a>, named: Node) -> Result<()> {
        let place = self.lines.place(context.style.node);
        let stroke = if context.is_clipping {
            Ok(None)
        } else {
            Paint::of(&context.style, "stroke", self.links)
        };
        if !context.is_clipping
            && stroke
                .as_ref()
                .is_ok_and(|&stroke| !self.layers.admits(stroke, context.is_included))
        {
            return Ok(());
        }
        if UNREADABLE.contains(&context.style.node.tag_name().name()) {
            return self
                .pass_over(&context)
                .map_err(|error| error.within(place));
        }
        if let Some(deferred_error) = context.deferred_error {
            return Err(deferred_error);
        }
        stroke
            .and_then(|stroke| self.add_graphic(context, stroke, named))
            .map_err(|error| error.within(place))
    }

    /// Counts a text or an image as left out. Their outlines cannot be read, so they are an error
    /// wherever those would count.
    fn pass_over(&mut self, context: &Context<'a>) -> Result<()> {
        let node = context.style.node;
        let is_text = matches!(node.tag_name().name(), "text" | "flowRoot");
        let mut runs = node
            .descendants()
            .filter(|run| is_text && run.is_element() && !text_of(*run).is_empty())
            .peekable();
        if (is_text && runs.peek().is_none()) || context.style.get("visibility") != "visible" {
            return Ok(());
        }
        let mut is_cut = false;
        for run in runs {
            let style = Style::new(run, self.cascade.of(run), Some(&context.style));
            let [fill, stroke] = ["fill", "stroke"].map(|name| Paint::of(&style, name, self.links));
            is_cut |= matches!((fill, stroke), (Ok(None), Ok(Some(_))));
        }
        if is_cut || context.is_clipping || self.options.as_obstacles {
            let name = node.tag_name().name();
            return Err(Error::new(format!(
                "the outline of this {name} would count, and cannot be read: convert it to paths, \
                 or choose other layers"
            )));
        }
        self.found.texts_and_images += 1;
        Ok(())
    }

    fn add_graphic(
        &mut self,
        context: Context<'a>,
        stroke: Option<Paint>,
        named: Node,
    ) -> Result<()> {
        let (style, node) = (&context.style, context.style.node);
        let fill = if context.is_clipping {
            Some(Paint::Other)
        } else {
            Paint::of(style, "fill", self.links)?
        };
        if style.keyword("visibility", &["visible", "hidden", "collapse"])? > 0
            || fill.or(stroke).is_none()
        {
            self.found.hidden += 1;
            return Ok(());
        }
        let (id, place) = (
            named
                .attribute("id")
                .or(node.attribute("id"))
                .map(Into::into),
            self.lines.place(node),
        );
        let mut subpaths = match shapes::subpaths(style, context.viewport) {
            Ok(subpaths) => subpaths,
            // A stroke may cut any part, so its error fails the file. A plain fill fails only its
            // own feature.
            Err(error) if stroke.is_none() && !context.is_clipping => {
                self.found
                    .invalid
                    .push((self.found.graphics.len(), id, error.within(place)));
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let fill = fill.filter(|_| subpaths.iter().any(|subpath| shapes::has_area(subpath)));
        if subpaths.is_empty() || fill.or(stroke).is_none() {
            return Ok(());
        }
        let mut stroke_area = Vec::new();
        if self.options.as_obstacles && !self.options.as_centre_lines && stroke.is_some() {
            for line in stroke::wide_lines(
                style,
                &subpaths,
                context.transform,
                context.viewport,
                self.page.pixel,
            )? {
                stroke_area.extend(line.polygons(self.options.limits, &mut self.vertices)?);
            }
        }
        for curve in subpaths.iter_mut().flatten() {
            curve.transform(&context.transform);
        }
        let controls = || subpaths.iter().flatten().flat_map(Curve::control_points);
        if !controls().all(is_in_range) {
            return Err(Error::new("a coordinate is not finite, or is beyond ±1e50"));
        }
        let bounds = bounds_of(controls());
        let cutting = context.clips.iter().filter(|clip| !clip.shows(bounds));
        self.vertices += cutting.map(|clip| clip.vertex_count()).sum::<u64>();
        self.options.limits.check_vertices(self.vertices)?;
        let name_of = |node: Node| {
            children(node, "title")
                .next()
                .map(text_of)
                .or(label_of(node).map(Into::into))
        };
        let rule = if context.is_clipping {
            "clip-rule"
        } else {
            "fill-rule"
        };
        let is_faded =
            |node: Node| is_below_one(Style::new(node, self.cascade.of(node), None).get("opacity"));
        let is_translucent = fill.is_some()
            && (is_below_one(style.get("fill-opacity"))
                || style
                    .get("fill")
                    .parse()
                    .is_ok_and(|colour: svgtypes::Color| colour.alpha < u8::MAX)
                || node.ancestors().filter(Node::is_element).any(is_faded));
        self.found.graphics.push(Graphic {
            id,
            name: name_of(named).or_else(|| name_of(node)),
            layer: context.layer.into(),
            place,
            bounds,
            subpaths,
            fill,
            is_translucent,
            is_even_odd: fill.is_some() && style.keyword(rule, &["nonzero", "evenodd"])? == 1,
            stroke,
            stroke_area,
            clips: context.clips,
        });
        Ok(())
    }
}

fn is_below_one(opacity: &str) -> bool {
    let (number, whole) = opacity
        .strip_suffix('%')
        .map_or((opacity, 1.0), |percent| (percent, 100.0));
    number
        .trim()
        .parse()
        .is_ok_and(|number: f64| number < whole)
}
