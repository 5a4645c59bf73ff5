//! The first image of a file, with the mask that belongs to it.

use std::path::Path;

use super::directory::{Directory, File, invalid};
use super::image::{Image, unsupported};
use super::tag::{self, subfile};
use crate::format::with_suffix;
use crate::raster::{Orientation, Sample};
use crate::{Error, Limits, Result, Source};

/// Far more than the overviews and masks of one page, and an end to a chain that loops.
const MOST_DIRECTORIES: usize = 256;

/// The TIFF, and the `.msk` file in which GDAL may have put its mask.
pub struct Files {
    main: File,
    mask: Option<File>,
}

pub struct Page<'a> {
    pub directory: Directory<'a>,
    pub image: Image<'a>,
    pub mask: Option<Image<'a>>,
    pub orientation: Orientation,
    pub has_more_pages: bool,
}

impl Files {
    pub fn open(source: &Source) -> Result<Self> {
        let beside = |path: &Path, suffix| Some(with_suffix(path, suffix)).filter(|path| path.is_file());
        let path = source.file().and_then(|path| beside(path, ".msk").or_else(|| beside(path, ".MSK")));
        let mask = path.map(|path| File::open(&Source::new(&path)?)).transpose().map_err(in_mask_file)?;
        Ok(Self { main: File::open(source)?, mask })
    }

    pub fn first_page(&self, limits: Limits) -> Result<Page<'_>> {
        let directory = self.main.first_directory()?;
        let orientation = Orientation::from_tag(directory.integer(tag::ORIENTATION)?.unwrap_or(1) as usize);
        let image = Image::new(&directory, limits)?;
        let (mut mask, mut has_more_pages, mut next) = (None, false, directory.next);
        for _ in 0..MOST_DIRECTORIES {
            if next == 0 {
                break;
            }
            let other = self.main.directory(next)?;
            match other.integer(tag::SUBFILE_TYPE)?.unwrap_or(0) & (subfile::OVERVIEW | subfile::MASK) {
                0 => has_more_pages = true,
                subfile::MASK if mask.is_none() && !has_more_pages => {
                    mask = Some(mask_of(&image, &other, limits).map_err(|error| error.within("the mask"))?);
                }
                _ => {}
            }
            next = other.next;
        }
        if let (None, Some(file)) = (&mask, &self.mask) {
            let found = file.first_directory().and_then(|directory| mask_of(&image, &directory, limits));
            mask = Some(found.map_err(in_mask_file)?);
        }
        Ok(Page { directory, image, mask, orientation, has_more_pages })
    }
}

fn in_mask_file(error: Error) -> Error {
    error.within("the .msk file beside it")
}

fn mask_of<'a>(image: &Image, directory: &Directory<'a>, limits: Limits) -> Result<Image<'a>> {
    let mask = Image::new(directory, limits)?;
    if (mask.shape.width, mask.shape.height) != (image.shape.width, image.shape.height) {
        return Err(invalid("its size is not that of the image"));
    }
    if mask.bands() != 1 || mask.sample != Sample::U8 {
        return Err(unsupported("a mask of more than one band or 8 bits"));
    }
    Ok(mask)
}
