//! Reads the area of a `clipPath`, by walking its content like any other elements.

use std::sync::Arc;

use roxmltree::Node;

use super::{Context, ElementWalker};
use crate::Result;
use crate::vector::svg::clip::Clip;
use crate::vector::svg::links::split_url;
use crate::vector::svg::shapes;
use crate::vector::svg::style::Style;

impl<'a> ElementWalker<'a> {
    /// Returns the area that an element's `clip-path` shows, or `None` if it has no clip path that
    /// exists.
    pub(super) fn clip_path(&mut self, clipped: &Context<'a>) -> Result<Option<Clip>> {
        let value = clipped.style.get("clip-path");
        if value == "none" {
            return Ok(None);
        }
        let (url, _) = split_url(value).ok_or_else(|| clipped.style.not_understood("clip-path"))?;
        let Some(node) = self
            .links
            .find(url)?
            .filter(|node| node.tag_name().name() == "clipPath")
        else {
            return Ok(None);
        };
        let limits = self.options.limits;
        // Its content inherits from the elements around it, and not from the one that it clips.
        let mut style = Style::new(node, self.cascade.of(node), None);
        let ancestors: Vec<Node> = node.ancestors().take(limits.nesting as usize).collect();
        for &ancestor in ancestors.iter().rev() {
            style = Style::new(ancestor, self.cascade.of(ancestor), Some(&style));
        }
        style.check(false)?;
        let mut context = Context {
            style,
            clips: Vec::new(),
            is_clipping: true,
            depth: clipped.depth + 1,
            ..clipped.clone()
        };
        limits.check_nesting(clipped.depth)?;
        let own_clip = self.clip_path(&context)?;
        context.clips.extend(own_clip.map(Arc::new));
        context.transform = context.transform.after(&context.style.transform()?);
        if node.attribute("clipPathUnits") == Some("objectBoundingBox") {
            context.transform = context.transform.after(&shapes::onto_bounds(
                &clipped.style,
                clipped.viewport,
                limits,
            )?);
        }
        let outside = std::mem::take(&mut self.found);
        let mut members = node
            .children()
            .filter(|child| child.is_element() && child.tag_name().name() != "g");
        let outcome = members.try_for_each(|child| self.visit(child, &context));
        let inside = std::mem::replace(&mut self.found, outside);
        outcome?;
        let mut areas = Vec::new();
        for graphic in inside.graphics {
            let own = graphic.area(0.0, limits)?;
            self.vertices += own.vertex_count();
            limits.check_vertices(self.vertices)?;
            areas.push(own);
        }
        Clip::union_of(areas, limits).map(Some)
    }
}
