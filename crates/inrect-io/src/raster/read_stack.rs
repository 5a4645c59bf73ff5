//! Reads a stack into one mask, or into a mask for each frame.

use std::cell::{OnceCell, RefCell};

use inrect::grid::Mask;
use inrect_data::pixels::{self, ClassifiedImage, Georeference, ReadFrame, ReadOptions};

use super::grid::{Grid, StoredGrid};
use super::input::{Axes, Choice, Raster};
use super::orientation::Orientation;
use super::read::{read, read_stored};
use super::stack::Stack;
use super::transform::EmbeddedGeoreference;
use super::{npy, tiff};
use crate::{Diagnostic, Error, Format, Result, Source};

/// The frames of a stack, each with its own inside pixels.
pub struct Frames {
    /// At least one image. All have the same size.
    pub images: Vec<ClassifiedImage>,
    /// Remarks about the file that the user should see.
    pub notes: Vec<Diagnostic>,
}

/// Returns the inside pixels of each frame, as the slices of a volume. The rule must not be one for
/// a crop.
///
/// An array with three axes has the axes `zyx`, unless others are chosen. Any raster that is no
/// stack is one frame.
pub fn read_frames(
    source: &Source,
    format: Format,
    mut choice: Choice,
    options: ReadOptions,
) -> Result<Frames> {
    let source = &source.whole()?;
    if format == Format::Npy && npy::count_axes(source)? == 3 {
        choice.axes = choice.axes.or(Some(Axes::Zyx));
    }
    let raster = &Raster::open(source, format, choice, options.limits)?;
    let Some(stack) = &raster.stack else {
        let Grid { image, notes, .. } = read(raster, options)?;
        let images = vec![image];
        return Ok(Frames { images, notes });
    };
    if format == Format::Tiff && tiff::is_hyperstack(raster, options.limits)? {
        return Err(Error::new(
            "the pages have several axes, several series or a Modulo axis, so they may be no one \
             volume: save one channel at one time, as one series along z",
        ));
    }
    let reader = FrameReader::new(stack);
    let stored = pixels::read_frames(options, || reader.frames(options))?;
    let orientation = reader.first.get().map(|first| first.orientation);
    let display = |image| orientation.unwrap_or_default().display_image(image);
    Ok(Frames {
        images: stored.into_iter().map(display).collect::<Result<_>>()?,
        notes: reader.notes.into_inner(),
    })
}

/// Returns the pixels that are inside in every frame. `raster` is the first frame.
pub(super) fn read_common(raster: &Raster, stack: &Stack, options: ReadOptions) -> Result<Grid> {
    if options.rule.reads_stack_twice() {
        stack.source.whole()?;
    }
    let reader = FrameReader::new(stack);
    let image = pixels::read_stack(options, || reader.frames(options))?;
    let first = reader.first.into_inner().ok_or_else(Error::cut_off)?;
    let stored = StoredGrid {
        image,
        notes: reader.notes.into_inner(),
        orientation: first.orientation,
        georeference: first.embedded,
    };
    stored.displayed(raster)
}

/// Classifies frames as they are stored, and checks that they lie on top of each other.
struct FrameReader<'a> {
    stack: &'a Stack,
    first: OnceCell<Placement>,
    notes: RefCell<Vec<Diagnostic>>,
}

/// Where the stored pixels of a frame lie.
struct Placement {
    orientation: Orientation,
    embedded: EmbeddedGeoreference,
    map: Option<Georeference>,
}

impl<'a> FrameReader<'a> {
    fn new(stack: &'a Stack) -> Self {
        Self {
            stack,
            first: OnceCell::new(),
            notes: RefCell::default(),
        }
    }

    fn frames(&self, options: ReadOptions) -> Result<impl Iterator<Item = Result<impl ReadFrame>>> {
        let frames = self.stack.frames(options.limits)?.enumerate();
        Ok(frames.map(move |(index, frame)| {
            let frame = frame?;
            Ok(
                move |options: ReadOptions| {
                    self.read(&frame, self.stack.options_at(index, options))
                },
            )
        }))
    }

    fn read(&self, frame: &Raster, options: ReadOptions) -> Result<ClassifiedImage> {
        let stored = read_stored(frame, options)?;
        let mut notes = self.notes.borrow_mut();
        for note in stored.notes {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        let blank = ClassifiedImage::new(Mask::new(0, 0), String::new(), false).into();
        let placed = (frame.sidecars).place(blank, frame.format, stored.georeference.clone())?;
        let first = self.first.get_or_init(|| Placement {
            orientation: stored.orientation,
            embedded: stored.georeference,
            map: placed.georeference.clone(),
        });
        let refuse = |cause| Err(Error::new(cause).advise("page", "picks one"));
        if stored.orientation != first.orientation {
            return refuse("its orientation is not that of frame 1");
        }
        // Many writers state the georeference only once, so a frame without one lies as the first.
        let size = [stored.image.mask.width(), stored.image.mask.height()];
        if let Some(map) = &placed.georeference
            && (first.map.as_ref()).is_none_or(|first| first.offset_of(map, size) != Ok([0, 0]))
        {
            return refuse("its place on the map is not that of frame 1");
        }
        Ok(stored.image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::ifd::{Field, tag};
    use crate::raster::testing::{assert_refused, options, source, tiff};

    /// Returns the pixels of each frame, for frames of one row.
    fn rows_of(file: &[u8], format: Format) -> Result<Vec<Vec<bool>>> {
        let frames = read_frames(&source(file), format, Choice::default(), options())?;
        let row = |image: &ClassifiedImage| {
            Vec::from_iter((0..image.mask.width()).map(|x| image.mask.get(x, 0)))
        };
        Ok(frames.images.iter().map(row).collect())
    }

    #[test]
    fn each_frame_has_a_mask_of_its_own() {
        let rows = |file: &[u8]| rows_of(file, Format::Pnm).unwrap();
        assert_eq!(rows(b"P5 2 1 255 a\0"), [[true, false]]);
        assert_eq!(
            rows(b"P5 2 1 255 a\0P5 2 1 255 \0a"),
            [[true, false], [false, true]]
        );
    }

    #[test]
    fn an_array_is_a_volume_in_which_one_nan_makes_zero_data() {
        let header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1, 2)}\n";
        let values = [0.0, 1.0, f32::NAN, 0.0].map(f32::to_le_bytes);
        let length = (header.len() as u16).to_le_bytes();
        let file = [
            b"\x93NUMPY\x01\0",
            &length[..],
            header,
            values.as_flattened(),
        ]
        .concat();
        assert_eq!(
            rows_of(&file, Format::Npy).unwrap(),
            [[true, true], [false, true]]
        );
    }

    #[test]
    fn a_hyperstack_is_no_volume() {
        let read = |axes: &str| {
            let description = format!("ImageJ=1\nimages=4\n{axes}");
            let fields = [
                (tag::WIDTH, Field::short(1)),
                (tag::HEIGHT, Field::short(1)),
                (tag::BITS_PER_SAMPLE, Field::short(8)),
                (tag::DESCRIPTION, Field::text(description.as_bytes())),
            ];
            rows_of(&tiff(fields, &[1]), Format::Tiff)
        };
        assert_eq!(read("slices=4").unwrap().len(), 4);
        assert_refused(read("channels=2\nslices=2"), "several axes");
    }
}
