//! Image files: decoding to grey with a resolution, and PNG writing.

mod array;
mod decode;
mod decoded;
mod density;
mod fax;
mod grey;
mod jpeg2000;
mod jpeg2000_limits;
mod tiff;
mod wsq_recode;

use std::panic::{AssertUnwindSafe, UnwindSafe, catch_unwind};
use std::path::Path;

pub use self::array::PixelArray;
use self::decoded::{Admit, Decoded};
use self::density::LEAST_SCANNER_DPI;
use super::contents::parts;
use super::file::read_file;
use super::kind::{Codec, FileKind};
use super::part::{Content, StoredImage};
use super::raw::Depth;
use super::resolution::{ImageFile, ResolutionSource};
use crate::error::{Error, Result};
use crate::image::{Image, MAX_DPI, MIN_DPI, STANDARD_DPI};

/// Two resolutions within this ratio are one, rounded differently.
const SQUARE_RATIO: f32 = 1.005;

impl ImageFile {
    /// Decodes WSQ, PNG, TIFF, BMP, JPEG, JPEG 2000 or PGM, told apart by content: alone, in base64,
    /// or as the only image of an ISO 19794-4 record or an ANSI/NIST-ITL transaction.
    ///
    /// `dpi` overrides whatever the file states. Colour becomes grey, and transparency white.
    pub fn from_bytes(bytes: &[u8], dpi: Option<f32>) -> Result<Self> {
        if bytes.is_empty() {
            return Err(Error::InvalidImage("the file is empty".into()));
        }
        let parts = parts(FileKind::known(bytes)?, bytes)?;
        let images = parts.iter().filter_map(|part| match &part.content {
            Content::Image(image) => Some(image),
            Content::Minutiae(_) => None,
        });
        match Vec::from_iter(images)[..] {
            [only] => only.decode(dpi),
            [] => Err(Error::Unsupported("it holds minutiae, not an image".into())),
            ref all => Err(Error::InvalidArgument(format!(
                "it holds {} images; open it as a file of several fingers",
                all.len()
            ))),
        }
    }

    /// [`from_bytes`](Self::from_bytes) on a file. Errors name it.
    pub fn open(path: impl AsRef<Path>, dpi: Option<f32>) -> Result<Self> {
        let (_, bytes) = read_file(&path)?;
        Self::from_bytes(&bytes, dpi).map_err(|error| error.in_file(path))
    }
}

impl StoredImage<'_> {
    /// The image at `dpi`, or else at its container's resolution, or else at its own.
    pub(crate) fn decode(&self, dpi: Option<f32>) -> Result<ImageFile> {
        let stated = |own: Option<[f32; 2]>| self.dpi.filter(is_scanners).or(own);
        let admit = |width, height, own| {
            let (dpi, resolution) = choose_resolution(dpi, stated(own))?;
            Image::check_shape(width, height, dpi)?;
            let (width, height) = square_size(width, height, steps(resolution));
            Image::check_shape(width, height, dpi)
        };
        let decoded = self.pixels(&admit)?;
        let (dpi, resolution) = choose_resolution(dpi, stated(decoded.dpi))?;
        let mut image = Image::new(decoded.pixels, decoded.width, decoded.height, dpi)?;
        if let ResolutionSource::Resampled { .. } = resolution {
            let steps = steps(resolution);
            let size = square_size(image.width(), image.height(), steps);
            image = Image::new(image.resampled(size, steps), size.0, size.1, dpi)?;
        }
        Ok(ImageFile { image, resolution })
    }

    /// Containers misname their compression, so the bytes decide, unless they are as many as raw
    /// pixels take.
    fn pixels(&self, admit: Admit) -> Result<Decoded> {
        let (bytes, (width, height)) = (&*self.bytes, self.size);
        let is_raw = |depth: Depth| depth.lengths(self.size).contains(&bytes.len());
        match (Codec::of(bytes), self.depth) {
            (Some(codec), depth) if !depth.is_some_and(is_raw) => without_panics(
                codec,
                AssertUnwindSafe(|| decode::decode(codec, bytes, admit)),
            ),
            (_, Some(depth)) => {
                admit(width, height, None)?;
                Ok(Decoded {
                    pixels: depth.to_grey(bytes, self.size)?,
                    width,
                    height,
                    dpi: None,
                })
            }
            (_, None) => Err(Error::Unsupported(
                "an image that is compressed in an unknown way".into(),
            )),
        }
    }
}

impl Image {
    /// Reads an image file, at the resolution that it states or else 500 dpi. Errors name it.
    ///
    /// [`ImageFile::open`] also takes a resolution, and says whether one was assumed.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(ImageFile::open(path, None)?.image)
    }

    /// An 8-bit grey PNG that states the resolution.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width() as u32, self.height() as u32);
        let per_metre = (self.dpi() * density::INCHES_PER_METRE).round() as u32;
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit: png::Unit::Meter,
        }));
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels())?;
            writer.finish()
        });
        written.map_err(std::io::Error::from)?;
        Ok(bytes)
    }

    /// Writes [`to_png`](Self::to_png) to a file. Errors name it.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        std::fs::write(&path, self.to_png()?).map_err(|error| Error::from(error).in_file(path))
    }
}

fn is_scanners(stated: &[f32; 2]) -> bool {
    (stated.iter()).all(|dpi| dpi.is_finite() && *dpi >= LEAST_SCANNER_DPI)
}

fn choose_resolution(
    given: Option<f32>,
    stated: Option<[f32; 2]>,
) -> Result<(f32, ResolutionSource)> {
    if let Some(dpi) = given {
        return Ok((dpi, ResolutionSource::Caller));
    }
    let Some(stated) = stated.filter(is_scanners) else {
        return Ok((STANDARD_DPI, ResolutionSource::Assumed));
    };
    // Files count per metre or centimetre, so a whole dpi comes back slightly off.
    let [x_dpi, y_dpi] = stated.map(f32::round);
    let (coarser, finer) = (x_dpi.min(y_dpi), x_dpi.max(y_dpi));
    if coarser < MIN_DPI || finer > MAX_DPI {
        return Err(Error::InvalidImage(format!(
            "the file states {x_dpi}x{y_dpi} dpi, outside {MIN_DPI} to {MAX_DPI}; \
             if that is wrong, state the true resolution"
        )));
    }
    Ok(if finer <= coarser * SQUARE_RATIO {
        (x_dpi, ResolutionSource::File)
    } else {
        (finer, ResolutionSource::Resampled { x_dpi, y_dpi })
    })
}

/// How many of the file's pixels one square pixel spans, across and down.
fn steps(resolution: ResolutionSource) -> [f32; 2] {
    match resolution {
        ResolutionSource::Resampled { x_dpi, y_dpi } => {
            [x_dpi, y_dpi].map(|dpi| dpi / x_dpi.max(y_dpi))
        }
        _ => [1.0; 2],
    }
}

fn square_size(width: usize, height: usize, steps: [f32; 2]) -> (usize, usize) {
    let side = |pixels: usize, step: f32| (pixels as f32 / step).round() as usize;
    (side(width, steps[0]), side(height, steps[1]))
}

fn without_panics<T>(codec: Codec, decode: impl FnOnce() -> Result<T> + UnwindSafe) -> Result<T> {
    catch_unwind(decode).unwrap_or_else(|_| Err(codec.malformed("its decoder panicked")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decoder_that_panics_gives_an_error() {
        let error = without_panics::<()>(Codec::Bmp, || panic!("out of bounds")).unwrap_err();
        assert!(matches!(error, Error::Malformed { format: "BMP", .. }));
    }
}
