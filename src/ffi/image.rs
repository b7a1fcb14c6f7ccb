//! Images: making, reading, turning and enhancing them.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use super::input::{angle, array, file_path};
use super::output::{allocated, give_array, give_handle, offer};
use super::point::{from_points, minutia_point, to_points};
use super::status::{Outcome, minutia_status};
use crate::formats::{ImageFile, ResolutionSource};
use crate::image::{MAX_SIDE, Turn};
use crate::synthetic::Finger;
use crate::{Angle, Image};

/// The most pixels along one side of an image.
pub const MINUTIA_MAX_SIDE: usize = 16_384;
const _: () = assert!(MINUTIA_MAX_SIDE == MAX_SIDE);

/// Where an image's resolution came from.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum minutia_dpi_source {
    MINUTIA_DPI_FROM_CALLER = 0,
    MINUTIA_DPI_FROM_FILE = 1,
    /// The file states two, and the image was stretched to the finer.
    MINUTIA_DPI_RESAMPLED = 2,
    /// There was none, or only a screen's such as 72 or 96, so it is 500.
    MINUTIA_DPI_ASSUMED = 3,
}
use minutia_dpi_source::*;

/// An 8-bit grey image with a resolution of 250 to 1,200 dpi.
pub struct minutia_image {
    pub(super) image: Arc<Image>,
    source: minutia_dpi_source,
}

impl minutia_image {
    pub(super) fn new(image: Image) -> Self {
        Self {
            image: image.into(),
            source: MINUTIA_DPI_FROM_CALLER,
        }
    }

    pub(super) fn of_file(image: Arc<Image>, is_dpi_assumed: bool) -> Self {
        Self {
            image,
            source: if is_dpi_assumed {
                MINUTIA_DPI_ASSUMED
            } else {
                MINUTIA_DPI_FROM_FILE
            },
        }
    }

    fn changed(&self, change: impl FnOnce(&Image) -> crate::Result<Image>) -> Outcome<Self> {
        Ok(Self {
            image: change(&self.image)?.into(),
            source: self.source,
        })
    }
}

impl From<ImageFile> for minutia_image {
    fn from(file: ImageFile) -> Self {
        Self {
            image: file.image.into(),
            source: match file.resolution {
                ResolutionSource::Caller => MINUTIA_DPI_FROM_CALLER,
                ResolutionSource::File => MINUTIA_DPI_FROM_FILE,
                ResolutionSource::Resampled { .. } => MINUTIA_DPI_RESAMPLED,
                ResolutionSource::Assumed => MINUTIA_DPI_ASSUMED,
            },
        }
    }
}

/// # Safety
/// `pixels` is NULL, or holds `height` rows of `width` bytes that start `stride` apart.
pub(super) unsafe fn from_pixels(
    pixels: *const u8,
    [width, height, stride]: [usize; 3],
    dpi: f32,
) -> Outcome<Image> {
    Image::check_shape(width, height, dpi)?;
    let length = stride.saturating_mul(height - 1).saturating_add(width);
    // SAFETY: the caller's promise; the last row needs no padding.
    let pixels = unsafe { array("pixels", pixels, length) }?;
    Ok(Image::from_strided(pixels, width, height, stride, dpi)?)
}

pub(super) fn stated_dpi(dpi: f32) -> Option<f32> {
    (dpi != 0.0).then_some(dpi)
}

/// Copies `height` rows of `width` grey pixels, from the top, that start `stride` bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_image_new(
    pixels: *const u8,
    width: usize,
    height: usize,
    stride: usize,
    dpi: f32,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `pixels` holds these rows.
        unsafe { from_pixels(pixels, [width, height, stride], dpi) }.map(minutia_image::new)
    })
}

/// Reads a WSQ, PNG, TIFF, BMP, JPEG, JPEG 2000 or PGM file, or a container that holds one image.
/// A `dpi` of 0 takes the file's, or else 500.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_image_open(
    path: *const c_char,
    dpi: f32,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `path` is a C string.
        let path = unsafe { file_path(path) }?;
        with_feature!(
            "image-files",
            Ok(ImageFile::open(path, stated_dpi(dpi))?.into())
        )
    })
}

/// The same from a file's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_image_from_bytes(
    bytes: *const u8,
    length: usize,
    dpi: f32,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || {
        // SAFETY: by the contract, `bytes` holds `length`.
        let bytes = unsafe { array("bytes", bytes, length) }?;
        with_feature!(
            "image-files",
            Ok(ImageFile::from_bytes(bytes, stated_dpi(dpi))?.into())
        )
    })
}

/// Generates print number `impression` of finger number `finger`, on 320x400 pixels at 500 dpi.
/// `out_points` and `out_count`, which may be NULL, get its true minutiae.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_generate(
    finger: u64,
    impression: u64,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
    out_points: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_handle(out, || {
        let print = Finger::new(finger).print(impression);
        offer(out_points, || allocated(&to_points(&print.minutiae)));
        offer(out_count, || print.minutiae.len());
        Ok(minutia_image::new(print.image))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_free(image: Option<Box<minutia_image>>) {
    drop(image);
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_width(image: Option<&minutia_image>) -> usize {
    image.map_or(0, |image| image.image.width())
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_height(image: Option<&minutia_image>) -> usize {
    image.map_or(0, |image| image.image.height())
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_dpi(image: Option<&minutia_image>) -> f32 {
    image.map_or(0.0, |image| image.image.dpi())
}

#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_dpi_source(image: Option<&minutia_image>) -> minutia_dpi_source {
    image.map_or(MINUTIA_DPI_FROM_CALLER, |image| image.source)
}

/// Row by row from the top, with no padding. They last as long as the image.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_pixels(image: Option<&minutia_image>) -> *const u8 {
    image.map_or(std::ptr::null(), |image| image.image.pixels().as_ptr())
}

/// An 8-bit grey PNG that states the resolution.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_to_png(
    image: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<*mut u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        with_feature!("image-files", Ok(need!(image).image.to_png()?))
    })
}

/// Turns it counter-clockwise, on a canvas that holds all of it. Quarter turns are lossless.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_rotate(
    image: Option<&minutia_image>,
    degrees: f32,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || {
        need!(image).changed(|image| image.rotated(Angle::from_degrees(degrees)))
    })
}

/// Moves minutiae of `image` into its copy turned by `degrees`, or with `back` from that copy into
/// `image`, leaving out those in the new corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn minutia_image_rotate_points(
    image: Option<&minutia_image>,
    degrees: f32,
    back: bool,
    points: *const minutia_point,
    count: usize,
    out: Option<&mut MaybeUninit<*mut minutia_point>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> minutia_status {
    give_array(out, out_count, || {
        // SAFETY: by the contract, `points` holds `count`.
        let minutiae = unsafe { from_points(points, count) }?;
        let turn = Turn::new(&need!(image).image, angle(degrees)?);
        let moved = |minutia| match back {
            true => turn.back(minutia),
            false => Some(turn.forward(minutia)),
        };
        Ok(to_points(&Vec::from_iter(
            minutiae.iter().filter_map(moved),
        )))
    })
}

/// The same print at another resolution.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_rescale(
    image: Option<&minutia_image>,
    dpi: f32,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || need!(image).changed(|image| image.rescaled(dpi)))
}

/// The print with even contrast, and its ridges enhanced in the Fourier domain.
#[unsafe(no_mangle)]
pub extern "C" fn minutia_image_enhance(
    image: Option<&minutia_image>,
    out: Option<&mut MaybeUninit<Box<minutia_image>>>,
) -> minutia_status {
    give_handle(out, || need!(image).changed(|image| Ok(image.enhanced())))
}
