//! The changes to an image's mask before the search, and the hints that one of them would pay.

use inrect::grid::{Mask, Rect};
use inrect::polygon::Region;
use inrect_data::geometry::Point;
use inrect_data::pixels::{ClassifiedImage, Compression, Georeference, MaskExt, border};
use inrect_data::{Diagnostic, Error, Result};

use super::{Query, Solution};
use crate::request::{Request, Task};
use crate::result::Record;

/// Lossy compression smears a border into the picture by up to this many pixels.
const LOSSY_GUARD: usize = 2;
/// A hull needs a wider guard, because it runs through the outermost of the smeared pixels.
const LOSSY_HULL_GUARD: usize = 4;
/// Before a hull is taken, whatever cannot hold a square of 5×5 pixels is dropped as a speck.
const SPECK_REACH: usize = 2;
/// Hulls are suggested if they would enlarge the crop by this fraction.
const HULL_GAIN: f64 = 0.1;
/// A hull is taken for a photo if a quadrilateral fills this fraction of it.
const QUADRILATERAL_FILL: f64 = 0.95;
/// Filling the holes is suggested if it would enlarge the rectangle by this factor.
const FILLING_GAIN: f64 = 1.25;

impl Query {
    /// Fills holes, takes hulls, applies the second raster and grows the outside, in that order.
    /// What the second raster puts outside thus stays outside, whatever is filled.
    pub fn reshape(&self, image: &mut ClassifiedImage, valid: Option<&Mask>) -> Result<()> {
        let request = &self.request;
        let is_crop = request.task == Task::Crop;
        if is_crop
            && valid.is_none()
            && inside_area(&image.mask) == image.mask.bounds().area() as f64
        {
            // Without a border there is nothing to reshape, and nothing to say about it.
            return Ok(());
        }
        if let Some(pixels) = request.pixel_rule().largest_filled_hole(image.declared) {
            image.mask.fill_holes_up_to(pixels);
            image.rule += &match pixels {
                u64::MAX => ", with holes filled".into(),
                _ => format!(", with holes of up to {pixels} px filled"),
            };
        }
        let guard = self.guard_for(image, request.convex);
        if guard > 0 {
            image.drop_fringe()?;
        }
        if request.convex {
            let area_before = inside_area(&image.mask);
            take_hulls(&mut image.mask);
            if inside_area(&image.mask) > 2.0 * area_before {
                let warning = Diagnostic::warning(
                    "the hulls are over twice as large as the parts, so they may take in the \
                     background; try without ",
                );
                image.warnings.push(warning.mention("convex"));
            }
            image.rule += ", as convex hulls";
        }
        if let Some(valid) = valid {
            image
                .mask
                .intersect(valid)
                .map_err(|error| Error::option("mask", error))?;
            image.rule += ", and so is what the mask rules out";
        }
        if guard > 0 {
            image.mask.grow_outside(guard);
            image.rule += &format!(", with a guard of {guard}");
        }
        if let Some(labels) = &mut image.labels {
            labels.intersect(&image.mask);
            // Plots and reports show the mask, in which a pixel without a label is outside.
            image.mask = labels.union(image.mask.width(), image.mask.height());
        }
        Ok(())
    }

    /// Returns the number of pixels by which the outside is grown.
    fn guard_for(&self, image: &ClassifiedImage, is_convex: bool) -> usize {
        let is_smeared =
            self.request.task == Task::Crop && image.compression != Compression::Lossless;
        match self.request.guard {
            Some(guard) => guard,
            None if !is_smeared => 0,
            None if is_convex => LOSSY_HULL_GUARD,
            None => LOSSY_GUARD,
        }
    }

    /// Returns a note if the image looks like a photo with dark content at its edge, whose hull
    /// would give a much larger crop.
    pub(super) fn hint_at_hulls(
        &self,
        image: &ClassifiedImage,
        solution: &Solution,
    ) -> Result<Option<Diagnostic>> {
        let area_of = |solution: &Solution| solution.records.iter().map(Record::area).sum::<f64>();
        let kept = area_of(solution);
        if kept == 0.0 || kept * (1.0 + HULL_GAIN) > image.mask.bounds().area() as f64 {
            return Ok(None);
        }
        let mut hulls = image.mask.clone();
        take_hulls(&mut hulls);
        let outlines = Region::from_mask(&hulls).polygons();
        let quadrilaterals: f64 = outlines
            .iter()
            .map(|rings| quadrilateral_area(&rings[0]))
            .sum();
        if quadrilaterals < QUADRILATERAL_FILL * inside_area(&hulls)
            || !border::are_pockets_picture(&image.mask, &hulls)?
        {
            return Ok(None);
        }
        hulls.grow_outside(self.guard_for(image, true) - self.guard_for(image, false));
        let gain = area_of(&self.solve_mask(&hulls)?) / kept - 1.0;
        if gain <= HULL_GAIN {
            return Ok(None);
        }
        let note = Diagnostic::note(
            "if this is a rotated or scanned photo whose edge is like its border in places, ",
        );
        Ok(Some(note.mention("convex").text(format_args!(
            " would keep {:.0}% more",
            gain * 100.0
        ))))
    }

    pub fn gain_of_filling_holes(
        &self,
        mut image: ClassifiedImage,
        map: Option<&Georeference>,
        records: &[Record],
    ) -> Result<Option<Rect>> {
        let request = &self.request;
        let is_plain_search =
            request.task == Task::Find && !request.is_rotated() && !request.each_label;
        let has_minded_holes =
            request.mask || request.reshapes_masks() || request.max_outside.is_some();
        if !is_plain_search || has_minded_holes || !image.mask.fill_holes() {
            return Ok(None);
        }
        let for_one = Request {
            count: None,
            each_part: false,
            ties: false,
            ..request.clone()
        };
        let filled = self
            .for_request(for_one)?
            .solve_image(&image, map)?
            .records
            .swap_remove(0);
        let largest = records.iter().map(Record::area).fold(0.0, f64::max);
        Ok(filled
            .pixels()
            .filter(|_| filled.area() > FILLING_GAIN * largest))
    }
}

fn inside_area(mask: &Mask) -> f64 {
    mask.count_in(mask.bounds()) as f64
}

fn take_hulls(mask: &mut Mask) {
    mask.drop_specks(SPECK_REACH);
    mask.fill_hulls();
}

/// Returns the area of a large quadrilateral in a convex ring. Its diagonal joins two vertices that
/// lie far apart, and its other corners are the farthest vertices on either side of that diagonal.
fn quadrilateral_area(ring: &[Point]) -> f64 {
    let farthest = |from: Point| {
        let distance = |point: &Point| (point[0] - from[0]).hypot(point[1] - from[1]);
        ring.iter()
            .copied()
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(from)
    };
    let start = farthest(ring[0]);
    let end = farthest(start);
    let sides = ring
        .iter()
        .map(|[x, y]| (end[0] - start[0]) * (y - start[1]) - (end[1] - start[1]) * (x - start[0]));
    (sides.clone().fold(0.0, f64::max) - sides.fold(0.0, f64::min)) / 2.0
}
