//! Runs the decoder of each format, once its header is within the limits.

use std::io::Cursor;

use image::codecs::{bmp::BmpDecoder, jpeg::JpegDecoder, png::PngDecoder};
use image::codecs::{pnm::PnmDecoder, tiff::TiffDecoder};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageResult, Limits};

use super::decoded::{Admit, Decoded, check_sample_bytes};
use super::tiff::Directory;
use super::{density, fax, grey, jpeg2000, wsq_recode};
use crate::error::{Error, Result};
use crate::formats::kind::Codec;

/// What a decoder may spend on metadata and scratch.
const SCRATCH_BYTES: u64 = 32 << 20;

pub(super) fn decode(codec: Codec, bytes: &[u8], admit: Admit) -> Result<Decoded> {
    let reader = Cursor::new(bytes);
    match codec {
        Codec::Wsq => wsq(bytes, admit),
        Codec::Tiff => tiff(bytes, admit),
        Codec::Jpeg2000 => jpeg2000::decode(bytes, admit),
        Codec::Png => {
            let decoder = PngDecoder::with_limits(reader, limits(0));
            run(codec, decoder, density::png(bytes), admit)
        }
        Codec::Bmp => run(codec, BmpDecoder::new(reader), density::bmp(bytes), admit),
        Codec::Pgm => run(codec, PnmDecoder::new(reader), None, admit),
        Codec::Jpeg => {
            let dpi = density::jpeg(bytes)?;
            run(codec, JpegDecoder::new(reader), dpi, admit)
        }
    }
}

fn wsq(bytes: &[u8], admit: Admit) -> Result<Decoded> {
    let malformed = |error| Codec::Wsq.malformed(error);
    let header = wsq_codec::read_info(bytes).map_err(malformed)?;
    let dpi = density::wsq(&header.comments);
    admit(header.width, header.height, dpi)?;
    let image = match wsq_codec::decode(bytes) {
        Err(error @ wsq_codec::DecodeError::InvalidSegment { marker, .. })
            if marker.to_be_bytes() == [0xff, wsq_recode::HUFFMAN_TABLES] =>
        {
            // No larger than the size that was admitted.
            let options = wsq_codec::DecodeOptions::default()
                .with_max_pixels(Some(header.width * header.height));
            wsq_recode::with_byte_codes(bytes).map_or(Err(error), |recoded| {
                wsq_codec::decode_with(&recoded, &options)
            })
        }
        other => other,
    };
    let image = image.map_err(malformed)?;
    Ok(Decoded {
        dpi,
        width: image.width,
        height: image.height,
        pixels: image.pixels,
    })
}

fn tiff(bytes: &[u8], admit: Admit) -> Result<Decoded> {
    let directory = Directory::first_of(bytes);
    if let Some(directory) = directory.filter(fax::is_group_3) {
        return fax::decode(bytes, directory, admit);
    }
    let dpi = directory.and_then(Directory::dpi);
    let decode = |bytes: &[u8]| {
        run(
            Codec::Tiff,
            TiffDecoder::new(Cursor::new(bytes)),
            dpi,
            admit,
        )
    };
    // Windows saves grey TIFFs with a palette, which the decoder does not apply.
    let Some((indices, palette)) = directory.and_then(Directory::split_palette) else {
        return decode(bytes);
    };
    let mut decoded = decode(&indices)?;
    for pixel in &mut decoded.pixels {
        *pixel = palette[usize::from(*pixel)];
    }
    Ok(decoded)
}

fn run(
    codec: Codec,
    decoder: ImageResult<impl ImageDecoder>,
    dpi: Option<[f32; 2]>,
    admit: Admit,
) -> Result<Decoded> {
    let failed = |error| match error {
        ImageError::Unsupported(cause) => {
            Error::Unsupported(cause.to_string().replace(char::is_control, " "))
        }
        ImageError::Decoding(_) | ImageError::IoError(_) => codec.malformed(error),
        _ => codec.malformed(format!("its header is past the decoder's limits: {error}")),
    };
    let mut decoder = decoder.map_err(failed)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    admit(width as usize, height as usize, dpi)?;
    let length = decoder.total_bytes();
    let length_in_memory = usize::try_from(length).unwrap_or(usize::MAX);
    check_sample_bytes(length_in_memory)?;
    // The samples, and a compressed strip that may be longer than they are.
    decoder.set_limits(limits(3 * length)).map_err(failed)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut samples = bytemuck::allocation::try_zeroed_vec(length_in_memory)
        .map_err(|()| std::io::Error::from(std::io::ErrorKind::OutOfMemory))?;
    decoder.read_image(&mut samples).map_err(failed)?;
    let pixels = grey::from_samples(samples, colour)?;
    let stored = GrayImage::from_raw(width, height, pixels);
    Ok(upright(
        stored.expect("one grey for each pixel"),
        orientation,
        dpi,
    ))
}

fn upright(stored: GrayImage, orientation: Orientation, dpi: Option<[f32; 2]>) -> Decoded {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let mut image = DynamicImage::ImageLuma8(stored);
    image.apply_orientation(orientation);
    let swaps_axes = matches!(
        orientation,
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH
    );
    Decoded {
        width: image.width() as usize,
        height: image.height() as usize,
        pixels: image.into_bytes(),
        dpi: dpi.map(|[x, y]| if swaps_axes { [y, x] } else { [x, y] }),
    }
}

fn limits(sample_bytes: u64) -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(sample_bytes + SCRATCH_BYTES);
    limits
}
