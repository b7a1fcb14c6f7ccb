//! Templates as bytes.

use super::descriptors::{Descriptor, WIDTH};
use super::points::MAX_TEMPLATE_MINUTIAE;
use super::scale::RidgeScale;
use super::template::Template;
use crate::capture::survey::Dirt;
use crate::error::{Result, check_limit};
use crate::geometry::{Angle, Kind, Minutia};
use crate::stored::{Format, Reader, Writer};

const FORMAT: Format = Format {
    name: "template",
    tag: *b"TMPL",
    version: 2,
    max_bytes: 1 << 16,
};

/// The bytes of a texture descriptor, at four bits a value.
const PACKED: usize = WIDTH / 2;
/// Far beyond what an image can show.
const SCALES: std::ops::RangeInclusive<f32> = 1e-4..=1e4;
/// A kind is stored as its place here.
const KINDS: [Kind; 3] = [Kind::Unknown, Kind::Ending, Kind::Bifurcation];

impl Template {
    /// The template in the library's versioned, checksummed format. Nothing is rounded.
    pub fn to_bytes(&self) -> Vec<u8> {
        // With nothing that version 1 lacks it is written in that, which earlier releases read too.
        let has_capture = self.scale().is_some() || self.capture_quality < 1.0;
        let mut writer = Writer::new(Format {
            version: 1 + u16::from(has_capture),
            ..FORMAT
        });
        writer.value(self.dpi);
        writer.value(self.minutiae.len() as u16);
        for m in &self.minutiae {
            writer.value([m.x, m.y, m.direction.radians(), m.quality]);
            writer.value(KINDS.iter().position(|&kind| kind == m.kind).unwrap_or(0) as u8);
        }
        let descriptors = self.texture.iter().flat_map(|side| side.descriptors.iter());
        writer.list(&Vec::from_iter(descriptors.flat_map(pack)));
        writer.value(self.texture_model().unwrap_or(0));
        if has_capture {
            let scale = self.scale();
            writer.value(self.capture_quality);
            writer.value(scale.map_or([0.0; 2], |scale| [scale.coarseness, scale.zoom]));
            writer.value(u8::from(scale.is_some_and(|scale| scale.is_pinned)));
            let dirt = self
                .texture
                .as_ref()
                .map_or(Dirt::default(), |side| side.dirt);
            writer.value([dirt.overlay, dirt.residue, dirt.clutter]);
        }
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this version of the library or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let dpi = reader.value()?;
        let count = usize::from(reader.value::<u16>()?);
        check_limit(
            "the number of minutiae in a template",
            count,
            MAX_TEMPLATE_MINUTIAE,
        )?;
        let minutiae: Vec<_> = (0..count)
            .map(|_| read_minutia(&mut reader))
            .collect::<Result<_>>()?;
        let (packed, model) = (reader.bytes()?, reader.value()?);
        let mut template = Self::bare(minutiae, dpi).map_err(|error| reader.malformed(error))?;
        let (mut scale, mut dirt) = (None, Dirt::default());
        if reader.version() > 1 {
            template.capture_quality = reader.probability()?;
            scale = read_scale(&mut reader)?;
            dirt = Dirt {
                overlay: reader.probability()?,
                residue: reader.probability()?,
                clutter: reader.probability()?,
            };
        }
        if !packed.is_empty() {
            if packed.len() != count * PACKED {
                return Err(reader.malformed("it does not have one descriptor for each minutia"));
            }
            let descriptors: Vec<_> = packed.as_chunks().0.iter().map(unpack).collect();
            template = template.with_texture(&descriptors, model, (scale, dirt));
        }
        reader.finish()?;
        Ok(template)
    }
}

/// Value i in the low half of byte i, and value i + [`PACKED`] in its high half.
fn pack(descriptor: Descriptor) -> [u8; PACKED] {
    std::array::from_fn(|i| (descriptor[i] & 0xf | descriptor[i + PACKED] << 4) as u8)
}

fn unpack(packed: &[u8; PACKED]) -> Descriptor {
    let mut descriptor = [0; WIDTH];
    let (low, high) = descriptor.split_at_mut(PACKED);
    for ((low, high), &byte) in low.iter_mut().zip(high).zip(packed) {
        (*low, *high) = ((byte as i8) << 4 >> 4, byte as i8 >> 4);
    }
    descriptor
}

fn read_scale(reader: &mut Reader) -> Result<Option<RidgeScale>> {
    let ([coarseness, zoom], is_pinned): ([f32; 2], u8) = (reader.value()?, reader.value()?);
    if [coarseness, zoom] == [0.0; 2] {
        return Ok(None);
    }
    match SCALES.contains(&coarseness) && SCALES.contains(&zoom) && is_pinned <= 1 {
        true => Ok(Some(RidgeScale {
            coarseness,
            zoom,
            is_pinned: is_pinned == 1,
        })),
        false => Err(reader.malformed("the scale of its ridges is out of range")),
    }
}

fn read_minutia(reader: &mut Reader) -> Result<Minutia> {
    let [x, y, radians, quality] = reader.value()?;
    let kind = KINDS.get(usize::from(reader.value::<u8>()?));
    Ok(Minutia {
        x,
        y,
        direction: Angle::from_radians(radians),
        kind: *kind.ok_or_else(|| reader.malformed("a minutia is of no known kind"))?,
        quality,
    })
}
