//! PBM, PGM and PPM, plain and raw. In a PBM a set bit is black.

use std::io::{BufRead, Read};

use super::builder::MaskBuilder;
use super::layout::{from_big_endian, unpack_bits};
use super::{Grid, Layout, Request, Sample};
use crate::limits::zeroed;
use crate::source::Stream;
use crate::{Error, Result, Source};

pub(super) fn read(source: &Source, request: Request) -> Result<Grid> {
    let (mut decoder, layout) = Decoder::open(source, request)?;
    MaskBuilder::from_rows(layout, request, |row| decoder.next_row(row))
}

struct Decoder {
    stream: Box<dyn Stream>,
    /// The digit after the `P`.
    kind: u8,
    white: u64,
    raw: Vec<u8>,
}

impl Decoder {
    fn open(source: &Source, request: Request) -> Result<(Self, Layout)> {
        let mut stream = source.open()?;
        let mut magic = [0; 2];
        stream.read_exact(&mut magic)?;
        let [b'P', digit @ b'1'..=b'6'] = magic else {
            return Err(Error::new("not a PBM, PGM or PPM image: it does not start with P1 to P6"));
        };
        let mut decoder = Self { stream, kind: digit - b'0', white: 1, raw: Vec::new() };
        let in_header = |error: Error| error.within("header");
        let (width, height) = (decoder.number().map_err(in_header)?, decoder.number().map_err(in_header)?);
        request.limits.check_pixels(width, height)?;
        if !decoder.is_bitmap() {
            decoder.white = decoder.number().map_err(in_header)?;
            if !(1..=65535).contains(&decoder.white) {
                return Err(in_header(Error::new("the greatest value must be from 1 to 65535")));
            }
        }
        let sample = if decoder.white > 255 { Sample::U16 } else { Sample::U8 };
        let bands = if decoder.kind.is_multiple_of(3) { 3 } else { 1 };
        let layout =
            Layout { white: decoder.white as f64, ..Layout::new(width as usize, height as usize, sample, bands, 8) };
        let row_bytes = if decoder.kind == 4 { layout.width.div_ceil(8) } else { layout.width * layout.pixel_bytes() };
        if (row_bytes as u64).saturating_mul(height) > source.length() {
            return Err(Error::cut_off().within(format_args!("too short for {width}×{height} pixels")));
        }
        decoder.raw = zeroed(row_bytes)?;
        Ok((decoder, layout))
    }

    fn is_bitmap(&self) -> bool {
        self.kind % 3 == 1
    }

    fn next_row(&mut self, row: &mut [u8]) -> Result<()> {
        match self.kind {
            1 => {
                for pixel in row {
                    *pixel = match self.first_of_token()? {
                        digit @ (b'0' | b'1') => b'1' - digit,
                        other => return Err(Error::new(format!("{:?} is neither 0 nor 1", char::from(other)))),
                    };
                }
            }
            2 | 3 => {
                for sample in row.chunks_exact_mut(if self.white > 255 { 2 } else { 1 }) {
                    match (self.number()?, sample) {
                        (value, _) if value > self.white => {
                            return Err(Error::new(format!("{value} is above the greatest value")));
                        }
                        (value, [byte]) => *byte = value as u8,
                        (value, pair) => pair.copy_from_slice(&(value as u16).to_ne_bytes()),
                    }
                }
            }
            4 => {
                self.stream.read_exact(&mut self.raw)?;
                self.raw.iter_mut().for_each(|byte| *byte = !*byte);
                unpack_bits(&self.raw, 1, row);
            }
            _ if self.white > 255 => {
                self.stream.read_exact(&mut self.raw)?;
                from_big_endian(&self.raw, row);
            }
            _ => self.stream.read_exact(row)?,
        }
        Ok(())
    }

    /// The next byte, with a comment standing for the line end that closes it.
    fn byte(&mut self) -> Result<Option<u8>> {
        let mut in_comment = false;
        while let Some(&byte) = self.stream.fill_buf()?.first() {
            self.stream.consume(1);
            in_comment = byte == b'#' || (in_comment && byte != b'\n' && byte != b'\r');
            if !in_comment {
                return Ok(Some(byte));
            }
        }
        Ok(None)
    }

    fn first_of_token(&mut self) -> Result<u8> {
        loop {
            match self.byte()?.ok_or_else(Error::cut_off)? {
                byte if byte.is_ascii_whitespace() => {}
                byte => return Ok(byte),
            }
        }
    }

    /// Reads a number and the one space after it.
    fn number(&mut self) -> Result<u64> {
        let (mut number, mut next) = (0u64, Some(self.first_of_token()?));
        while let Some(byte) = next.filter(|byte| !byte.is_ascii_whitespace()) {
            if !byte.is_ascii_digit() {
                return Err(Error::new(format!("{:?} is not a digit", char::from(byte))));
            }
            number = number.saturating_mul(10).saturating_add((byte - b'0').into());
            next = self.byte()?;
        }
        Ok(number)
    }
}

pub(super) fn crop(
    _: &crate::Source,
    _: super::Request,
    _: inrect::grid::Rect,
    _: &crate::output::Draft,
) -> crate::Result<()> {
    Err(crate::Error::new("this format is not cropped yet"))
}
