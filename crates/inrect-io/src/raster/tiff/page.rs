//! Finds the pages of a TIFF, each with the mask that belongs to it.

use std::collections::HashSet;

use inrect::grid::{Mask, Rect, pack};
use inrect_data::pixels::Sample;

use super::chunks::RowBatches;
use super::image::StoredImage;
use super::{axes, description};
use crate::memory::zeroed;
use crate::raster::ifd::tag::{self, subfile};
use crate::raster::ifd::{Directory, TiffFile, invalid, unsupported};
use crate::raster::input::Raster;
use crate::raster::orientation::Orientation;
use crate::raster::sidecars::{Sidecars, in_mask_file};
use crate::{Error, Format, Limits, Result, Source};

/// The open TIFF, and the `.msk` file in which GDAL may have put its mask.
pub struct PageFiles<'a> {
    raster: &'a Raster,
    main: TiffFile,
    mask: Option<TiffFile>,
}

/// One page, ready to be decoded.
pub struct Page<'a> {
    pub directory: Directory<'a>,
    pub image: StoredImage<'a>,
    pub mask: Option<StoredImage<'a>>,
    pub orientation: Orientation,
    pub sidecars: &'a Sidecars,
    pub role: Role,
    /// The index of its directory among all of the file, which is how OME-XML refers to it.
    pub position: u64,
    /// Whether no other page lies before it. A preview may.
    pub is_first: bool,
    /// The name of its file, which is empty for a pipe.
    pub file_name: &'a str,
}

/// What the description of a page's crop must describe.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Alone,
    /// The page is a frame of a stack, and has a directory of its own.
    Frame,
    /// The page is a frame that borrows the directory of an earlier one.
    UnlistedFrame,
}

/// Where a page lies in its file.
#[derive(Clone, Copy, Default)]
pub struct PageAddress {
    /// The offsets of the directories of the page and of its mask.
    image: u64,
    mask: Option<u64>,
    position: u64,
    is_first: bool,
    /// How many frames lie between the directory's own pixels and those of the page.
    unlisted: u64,
    /// Whether the page is read as a frame of its stack, and not alone.
    is_frame: bool,
}

impl PageAddress {
    pub fn directory_in(self, file: &TiffFile) -> Result<Directory<'_>> {
        file.directory(self.image)
    }
}

/// The directories of a file's pages, each with the number of frames that it stands for.
#[derive(Default)]
pub struct Pages(Vec<(PageAddress, usize)>);

impl Pages {
    pub fn of(source: &Source) -> Result<Self> {
        let file = TiffFile::open(source)?;
        let listed = Chain::of(&file)?.pages;
        let is_only = listed.len() == 1;
        let with_count = |address: PageAddress| {
            let directory = file.directory(address.image)?;
            if is_only
                && metamorph_planes(&directory).is_some_and(|count| count > 1)
                && directory.integer(tag::COMPRESSION)?.unwrap_or(1) != 1
            {
                return Err(unsupported("a compressed MetaMorph stack (STK)"));
            }
            let frames = unlisted_frames(&directory, is_only);
            Ok((address, frames.map_or(1, |(count, _)| count)))
        };
        listed
            .into_iter()
            .map(with_count)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn count(&self) -> usize {
        (self.0.iter()).fold(0, |sum, &(_, count)| sum.saturating_add(count))
    }

    /// Returns the address of each frame of the stack.
    pub fn frames(&self) -> impl Iterator<Item = PageAddress> {
        self.0.iter().flat_map(|&(address, count)| {
            (0..count as u64).map(move |unlisted| PageAddress {
                unlisted,
                is_frame: true,
                ..address
            })
        })
    }

    /// Returns the address of the page at this index, as an image of its own.
    pub fn alone(&self, mut index: usize) -> Result<PageAddress> {
        for &(address, count) in &self.0 {
            if index < count {
                let unlisted = index as u64;
                return Ok(PageAddress {
                    unlisted,
                    ..address
                });
            }
            index -= count;
        }
        Err(changed())
    }
}

fn changed() -> Error {
    Error::new("the file changed while it was read")
}

/// Returns the offsets of TIFFs that are concatenated in one file. The first is 0.
pub fn file_starts(source: &Source) -> Vec<u64> {
    let next = |&start: &u64| match start {
        // A part is a copy, which a file of one TIFF must not need.
        0 => start_of_next_file(source),
        _ => Some(start + start_of_next_file(&source.part(start..source.length()).ok()?)?),
    };
    std::iter::successors(Some(0), next).collect()
}

/// Returns the offset of a second TIFF. A TIFF does not state its length, so we search for a
/// signature after the pixels, where only tags can still lie.
fn start_of_next_file(source: &Source) -> Option<u64> {
    const MAX_TAG_BYTES: u64 = 1 << 20;
    let file = TiffFile::open(source).ok()?;
    let first = file
        .first_directory()
        .ok()
        .filter(|directory| directory.next == 0)?;
    let end = end_of_pixels(&first)?;
    let mut tail = vec![0; file.length.checked_sub(end)?.min(MAX_TAG_BYTES) as usize];
    file.read_at(end, &mut tail).ok()?;
    // An EXIF block starts as a TIFF does, but has no pixels.
    let has_pixels = |start: u64| {
        let next = TiffFile::open(&source.part(start..file.length).ok()?).ok()?;
        end_of_pixels(&next.first_directory().ok()?).filter(|&end| end <= next.length)
    };
    let signatures = tail
        .windows(4)
        .zip(end..)
        .filter(|(head, _)| Format::by_signature(head) == Some(Format::Tiff));
    signatures
        .map(|(_, start)| start)
        .find(|&start| has_pixels(start).is_some())
}

/// Returns the offset at which the last strip or tile ends.
fn end_of_pixels(directory: &Directory) -> Option<u64> {
    let tags = [
        [tag::STRIP_OFFSETS, tag::STRIP_BYTE_COUNTS],
        [tag::TILE_OFFSETS, tag::TILE_BYTE_COUNTS],
    ];
    let [offsets, lengths] = tags
        .into_iter()
        .find(|[offsets, _]| directory.has(*offsets))?;
    let chunks = directory
        .integers(offsets)
        .ok()?
        .into_iter()
        .zip(directory.integers(lengths).ok()?);
    chunks
        .map(|(offset, length)| offset.saturating_add(length))
        .max()
        .filter(|&end| end > 0)
}

impl<'a> PageFiles<'a> {
    pub fn open(raster: &'a Raster) -> Result<Self> {
        let mask = raster
            .sidecars
            .mask
            .as_ref()
            .map(TiffFile::open)
            .transpose()
            .map_err(in_mask_file)?;
        Ok(Self {
            raster,
            main: TiffFile::open(&raster.source)?,
            mask,
        })
    }

    /// Returns the page that the raster names. A mask in the file is preferred to a `.msk`.
    pub fn page(&self, limits: Limits) -> Result<Page<'_>> {
        let offsets = self.raster.address;
        let directory = self.main.directory(offsets.image)?;
        if directory
            .integer(tag::DEPTH)?
            .is_some_and(|depth| depth > 1)
        {
            return Err(unsupported("a stack of several frames within one page"));
        }
        let orientation =
            Orientation::from_tag(directory.integer(tag::ORIENTATION)?.unwrap_or(1) as usize);
        let mut image = StoredImage::new(&directory, limits)?;
        if offsets.unlisted > 0 {
            let (_, frame_bytes) = unlisted_frames(&directory, true).ok_or_else(changed)?;
            for (offset, &length) in image.offsets.iter_mut().zip(&image.byte_counts) {
                *offset = offset.saturating_add(offsets.unlisted.saturating_mul(frame_bytes));
                if !self.main.holds(*offset, length) {
                    return Err(Error::cut_off());
                }
            }
        }
        let file_name = (self.raster.source.file()).and_then(|path| path.file_name()?.to_str());
        let role = match (offsets.is_frame, offsets.unlisted) {
            (false, _) => Role::Alone,
            (true, 0) => Role::Frame,
            (true, _) => Role::UnlistedFrame,
        };
        let size = [image.grid.width, image.grid.height];
        let mask = match (offsets.mask, &self.mask) {
            (Some(offset), _) => Some(
                mask_of(&self.main.directory(offset)?, size, limits)
                    .map_err(|error| error.within("the mask"))?,
            ),
            (None, Some(file)) => Some(
                file.first_directory()
                    .and_then(|first| mask_of(&first, size, limits))
                    .map_err(in_mask_file)?,
            ),
            (None, None) => None,
        };
        Ok(Page {
            directory,
            image,
            mask,
            orientation,
            sidecars: &self.raster.sidecars,
            role,
            position: offsets.position,
            is_first: offsets.is_first,
            file_name: file_name.unwrap_or_default(),
        })
    }
}

/// The directories of a file, sorted into pages and others.
pub struct Chain {
    pages: Vec<PageAddress>,
    /// The positions of the directories that are no pages, in rising order.
    pub others: Vec<u64>,
}

impl Chain {
    pub fn has_masks(&self) -> bool {
        self.pages.iter().any(|page| page.mask.is_some())
    }

    /// Follows the chain of directories. Overviews, previews and masks are not pages, but if the
    /// file has nothing else, its first directory counts as one.
    pub fn of(file: &TiffFile) -> Result<Self> {
        /// The value of the old subfile type for an image of reduced resolution.
        const REDUCED: u64 = 2;
        let mut pages = Vec::<PageAddress>::new();
        let mut others = Vec::new();
        let mut seen = HashSet::new();
        let mut offset = file.first_offset;
        // A damaged chain may loop.
        while seen.insert(offset) {
            let directory = file.directory(offset)?;
            let is_reduced = directory.integer(tag::OLD_SUBFILE_TYPE)? == Some(REDUCED);
            let kind = directory
                .integer(tag::SUBFILE_TYPE)?
                .unwrap_or(if is_reduced { subfile::OVERVIEW } else { 0 });
            let kind = kind & (subfile::OVERVIEW | subfile::MASK);
            let position = seen.len() as u64 - 1;
            if kind != 0 {
                others.push(position);
            }
            match (kind, pages.last_mut()) {
                (0, _) => pages.push(PageAddress {
                    image: offset,
                    position,
                    is_first: pages.is_empty(),
                    ..PageAddress::default()
                }),
                (subfile::MASK, Some(page)) => page.mask = page.mask.or(Some(offset)),
                (subfile::OVERVIEW, None) if directory.has(tag::SUB_IMAGES) => {
                    return Err(unsupported(
                        "a preview for its first page and the image in a subimage, \
                         as raw photos have,",
                    ));
                }
                _ => {}
            }
            match directory.next {
                0 => break,
                next => offset = next,
            }
        }
        if pages.is_empty() {
            others.remove(0);
            pages.push(PageAddress {
                image: file.first_offset,
                is_first: true,
                ..PageAddress::default()
            });
        }
        Ok(Self { pages, others })
    }
}

fn metamorph_planes(directory: &Directory) -> Option<u64> {
    Some(directory.field(tag::METAMORPH_PLANES).ok()??.count() as u64)
}

/// Returns the number of frames in a stack that lists only its first, and the bytes of one frame.
/// ImageJ, tifffile and MetaMorph may store the other frames right after the first, uncompressed.
/// `is_only` says that the file lists no other page.
fn unlisted_frames(directory: &Directory, is_only: bool) -> Option<(usize, u64)> {
    let number = |tag| Some(directory.integer(tag).ok()?.unwrap_or(1));
    let samples = number(tag::WIDTH)?
        .checked_mul(number(tag::HEIGHT)?)?
        .checked_mul(number(tag::SAMPLES_PER_PIXEL)?)?;
    let count = match metamorph_planes(directory) {
        Some(planes) if is_only => planes,
        _ => (description::texts(directory).iter())
            .find_map(|text| axes::count_frames(text, samples, is_only))?,
    };
    let start = directory.integer(tag::STRIP_OFFSETS).ok()??;
    let frame_bytes = directory
        .integers(tag::STRIP_BYTE_COUNTS)
        .ok()?
        .into_iter()
        .try_fold(0, u64::checked_add)?;
    // Other programs copy a stack's description into a file of one frame, so there must be room for
    // a second. A stack that is cut off later still counts.
    let is_there =
        number(tag::COMPRESSION)? == 1 && directory.file.holds(start, frame_bytes.checked_mul(2)?);
    (is_there && count > 1).then_some((usize::try_from(count).ok()?, frame_bytes))
}

/// Reads the `.msk` file of an image in another format. `size` is that of the stored pixels.
pub fn read_mask(
    source: &Source,
    size @ [width, height]: [usize; 2],
    limits: Limits,
) -> Result<Mask> {
    let file = TiffFile::open(source)?;
    let image = mask_of(&file.first_directory()?, size, limits)?;
    let mut reader = RowBatches::new(
        &image,
        Rect {
            x: 0,
            y: 0,
            width,
            height,
        },
    );
    let stride = width.div_ceil(64);
    let mut words = zeroed(stride * height)?;
    let mut rows = words.chunks_exact_mut(stride);
    while let Some(batch) = reader.next_batch(1)? {
        for (bytes, row) in batch.chunks_exact(width).zip(&mut rows) {
            pack(bytes, 0..=0, row);
        }
    }
    Ok(Mask::from_words(width, height, words)?)
}

/// Opens a mask's directory, and checks that it suits an image of this size.
fn mask_of<'a>(
    directory: &Directory<'a>,
    size: [usize; 2],
    limits: Limits,
) -> Result<StoredImage<'a>> {
    let mask = StoredImage::new(directory, limits)?;
    if [mask.grid.width, mask.grid.height] != size {
        return Err(invalid("its size is not that of the image"));
    }
    if mask.bands() != 1 || mask.sample != Sample::U8 {
        return Err(unsupported("a mask of more than one band or 8 bits"));
    }
    Ok(mask)
}
