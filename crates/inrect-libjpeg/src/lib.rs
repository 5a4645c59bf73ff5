//! Cuts a JPEG without decoding its pixels, as `jpegtran -crop` does.
//!
//! libjpeg reads the quantised coefficients of every block. The crop's blocks are moved to the top
//! left of those arrays, and libjpeg writes them as a smaller image with the same tables. See
//! "Really raw data: DCT coefficients" in its manual, `libjpeg.txt`.
//!
//! libjpeg reports an error through a callback that must not return. Ours unwinds to [`crop`],
//! which returns the error. The library is compiled with unwind tables for that purpose.
//!
//! jpegtran's own `jtransform_*` functions are not used. They would copy the crop into a second set
//! of arrays, and `mozjpeg-sys` declares their struct with fewer fields than the C code has.

#[cfg(panic = "abort")]
compile_error!("libjpeg's errors are caught by unwinding, so panics must not abort");

use std::panic::{catch_unwind, resume_unwind};
use std::{mem, slice};

use inrect::grid::Rect;
use inrect_data::{Error, Result, memory};
use mozjpeg_sys as sys;
use sys::{DCTSIZE, JBLOCK, boolean, c_int, jpeg_common_struct, jpeg_compress_struct};

/// How the coefficients are arranged in the file. The pixels are the same either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Scans {
    Sequential,
    Progressive,
}

/// Returns the width and the height of the blocks at which an image can be cut, given each
/// component's sampling factors. libjpeg calls such a block an iMCU.
pub fn block_size(samplings: &[[usize; 2]]) -> [usize; 2] {
    [0, 1].map(|axis| match samplings {
        // The factors are ratios between components, so those of a grey image mean nothing.
        [] | [_] => DCTSIZE,
        _ => DCTSIZE * samplings.iter().fold(1, |most, one| most.max(one[axis])),
    })
}

/// Returns a JPEG of a rectangle of the stored pixels, without the input's metadata.
///
/// Fails if the rectangle is empty, leaves the image or does not start on a [block](block_size), if
/// the file is damaged, or if memory runs out.
pub fn crop(jpeg: &[u8], rect: Rect, scans: Scans) -> Result<Vec<u8>> {
    catch_unwind(|| transcode(jpeg, rect, scans)).unwrap_or_else(|payload| {
        match payload.downcast::<Error>() {
            Ok(error) => Err(*error),
            Err(panic) => resume_unwind(panic),
        }
    })
}

/// Does the work of [`crop`], but unwinds if libjpeg fails.
fn transcode(jpeg: &[u8], rect: Rect, scans: Scans) -> Result<Vec<u8>> {
    let length = sys::c_ulong::try_from(jpeg.len()).map_err(|_| Error::new("it is too long"))?;
    let mut errors = error_manager();
    let mut output = Output::new();
    // SAFETY: these are C structs, for which all zeros is the state before they are created.
    let mut codecs: Codecs = unsafe { mem::zeroed() };
    let Codecs { reader, writer } = &mut codecs;
    reader.common.err = &raw mut errors;
    writer.common.err = reader.common.err;

    // SAFETY: the calls come in the order that the manual prescribes. `jpeg`, `errors` and `output`
    // outlive `codecs`, and none of them moves. A source in memory never suspends, so there is one
    // array and one description for each component once `jpeg_read_coefficients` has returned.
    let (arrays, components) = unsafe {
        sys::jpeg_create_decompress(reader);
        sys::jpeg_mem_src(reader, jpeg.as_ptr(), length);
        sys::jpeg_read_header(reader, true.into());
        let arrays = sys::jpeg_read_coefficients(reader);
        let count = reader.num_components as usize;
        (
            slice::from_raw_parts_mut(arrays, count),
            slice::from_raw_parts(reader.comp_info, count),
        )
    };
    let samplings = Vec::from_iter(components.iter().map(|component| match components {
        [_] => [1, 1],
        _ => [component.h_samp_factor, component.v_samp_factor].map(|factor| factor as usize),
    }));
    let block = block_size(&samplings);
    let image = [reader.image_width, reader.image_height].map(|side| side as usize);
    check_fits(rect, image, block)?;

    for (&array, [across, down]) in arrays.iter().zip(samplings) {
        let blocks = Rect {
            x: rect.x / block[0] * across,
            y: rect.y / block[1] * down,
            width: rect.width.div_ceil(block[0]) * across,
            height: rect.height.div_ceil(block[1]) * down,
        };
        // SAFETY: libjpeg pads each array to whole iMCUs, and `check_fits` has shown that the
        // rectangle starts on one of them and ends within the image.
        unsafe { move_to_top_left(&mut reader.common, array, blocks) };
    }

    // SAFETY: as above. The arrays belong to the reader, which lives on while they are written. The
    // writer has a description for each component, of which there is at least one.
    unsafe {
        sys::jpeg_create_compress(writer);
        // This turns off MozJPEG's slow search for the smallest file.
        sys::jpeg_c_set_int_param(
            writer,
            sys::JINT_COMPRESS_PROFILE,
            sys::JCP_FASTEST as c_int,
        );
        sys::jpeg_copy_critical_parameters(reader, writer);
        writer.image_width = rect.width as sys::JDIMENSION;
        writer.image_height = rect.height as sys::JDIMENSION;
        writer.optimize_coding = true.into();
        if writer.num_components == 1 {
            (*writer.comp_info).h_samp_factor = 1;
            (*writer.comp_info).v_samp_factor = 1;
        }
        if scans == Scans::Progressive {
            sys::jpeg_simple_progression(writer);
        }
        writer.dest = (&raw mut output).cast();
        sys::jpeg_write_coefficients(writer, arrays.as_mut_ptr());
        sys::jpeg_finish_compress(writer);
    }
    drop(codecs);
    Ok(output.into_bytes())
}

fn check_fits(rect: Rect, image: [usize; 2], block: [usize; 2]) -> Result<()> {
    let (corner, size) = ([rect.x, rect.y], [rect.width, rect.height]);
    for axis in 0..2 {
        if size[axis] == 0 || size[axis] > image[axis].saturating_sub(corner[axis]) {
            return Err(Error::new("the crop does not lie within the image"));
        }
        if !corner[axis].is_multiple_of(block[axis]) {
            return Err(Error::new("the crop does not start on a block"));
        }
    }
    Ok(())
}

/// Moves a rectangle of blocks to the top left of its array.
///
/// # Safety
///
/// The array must belong to `reader`, and `blocks` must lie within it.
unsafe fn move_to_top_left(
    reader: &mut jpeg_common_struct,
    array: *mut sys::jvirt_barray_control,
    blocks: Rect,
) {
    // SAFETY: a reader that has arrays has a memory manager.
    let access = unsafe { (*reader.mem).access_virt_barray }.expect("libjpeg sets its methods");
    // A row's address is valid only until the next access, so each row passes through this buffer.
    let mut row: Vec<JBLOCK> = vec![[0; 64]; blocks.width];
    for y in 0..blocks.height {
        // SAFETY: both rows exist, and are at least `blocks.x + blocks.width` long.
        unsafe {
            let from = *access(reader, array, (blocks.y + y) as _, 1, false.into());
            row.copy_from_slice(slice::from_raw_parts(from.add(blocks.x), blocks.width));
            let to = *access(reader, array, y as _, 1, true.into());
            slice::from_raw_parts_mut(to, blocks.width).copy_from_slice(&row);
        }
    }
}

/// libjpeg's two objects. Dropping them frees all its memory, also after an error.
struct Codecs {
    reader: sys::jpeg_decompress_struct,
    writer: jpeg_compress_struct,
}

impl Drop for Codecs {
    fn drop(&mut self) {
        // SAFETY: an object may be destroyed in any state, even if it is still all zeros.
        unsafe {
            sys::jpeg_destroy_compress(&mut self.writer);
            sys::jpeg_destroy_decompress(&mut self.reader);
        }
    }
}

/// A destination that writes into a vector. The manager comes first, so that a pointer to it is a
/// pointer to the whole.
#[repr(C)]
struct Output {
    manager: sys::jpeg_destination_mgr,
    bytes: Vec<u8>,
}

impl Output {
    /// The vector is lengthened by this many bytes whenever libjpeg has filled it.
    const STEP: usize = 1 << 16;

    fn new() -> Self {
        Self {
            manager: sys::jpeg_destination_mgr {
                next_output_byte: std::ptr::null_mut(),
                free_in_buffer: 0,
                init_destination: Some(Self::start),
                empty_output_buffer: Some(Self::lengthen),
                term_destination: Some(Self::end),
            },
            bytes: Vec::new(),
        }
    }

    unsafe extern "C-unwind" fn start(writer: &mut jpeg_compress_struct) {
        // SAFETY: libjpeg calls this only on a writer whose destination is an `Output`.
        unsafe { Self::lengthen(writer) };
    }

    unsafe extern "C-unwind" fn lengthen(writer: &mut jpeg_compress_struct) -> boolean {
        // SAFETY: libjpeg calls this only on a writer whose destination is an `Output`.
        let output = unsafe { &mut *writer.dest.cast::<Self>() };
        let filled = output.bytes.len();
        if let Err(error) = memory::resize(&mut output.bytes, filled + Self::STEP) {
            resume_unwind(Box::new(error));
        }
        output.manager.next_output_byte = output.bytes[filled..].as_mut_ptr();
        output.manager.free_in_buffer = Self::STEP;
        true.into()
    }

    extern "C-unwind" fn end(_: &mut jpeg_compress_struct) {}

    fn into_bytes(mut self) -> Vec<u8> {
        let written = self.bytes.len() - self.manager.free_in_buffer;
        self.bytes.truncate(written);
        self.bytes
    }
}

/// Returns an error manager that neither prints nor ends the process.
fn error_manager() -> sys::jpeg_error_mgr {
    // SAFETY: all zeros is a valid value of this C struct, which the call then fills in.
    let mut errors = unsafe { mem::zeroed() };
    // SAFETY: the call only sets the struct's fields.
    unsafe { sys::jpeg_std_error(&mut errors) };
    errors.error_exit = Some(fail);
    errors.emit_message = Some(fail_on_damage);
    errors
}

/// Unwinds with libjpeg's current message as an [`Error`].
unsafe extern "C-unwind" fn fail(codec: &mut jpeg_common_struct) {
    /// This is `JMSG_LENGTH_MAX`. The binding wrongly declares a constant buffer of 80 bytes.
    const LONGEST: usize = 200;
    type Format = unsafe extern "C-unwind" fn(&mut jpeg_common_struct, *mut u8);
    let mut text = [0; LONGEST];
    // SAFETY: `err` points to our manager. `Format` is the C function's true signature.
    unsafe {
        if let Some(format) =
            mem::transmute::<Option<_>, Option<Format>>((*codec.err).format_message)
        {
            format(codec, text.as_mut_ptr());
        }
    }
    let text = text.split(|&byte| byte == 0).next().unwrap_or_default();
    resume_unwind(Box::new(Error::new(String::from_utf8_lossy(text))));
}

/// Turns a warning into an error. After most warnings libjpeg would make up the missing blocks.
unsafe extern "C-unwind" fn fail_on_damage(codec: &mut jpeg_common_struct, level: c_int) {
    /// Cameras pad their scans, and some phones leave unused fields of a scan's header at zero.
    const HARMLESS: [sys::J_MESSAGE_CODE; 2] =
        [sys::JWRN_EXTRANEOUS_DATA, sys::JWRN_NOT_SEQUENTIAL];
    let is_warning = level < 0;
    // SAFETY: `err` points to our manager.
    unsafe {
        if is_warning && !HARMLESS.contains(&((*codec.err).msg_code as _)) {
            fail(codec);
        }
    }
}
