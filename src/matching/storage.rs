//! Templates as bytes.

use super::template::Template;
use crate::error::Result;
use crate::minutia::{Angle, Kind, Minutia};
use crate::stored::{Format, Reader, Writer};

const FORMAT: Format = Format {
    name: "template",
    tag: *b"TMPL",
    version: 1,
    max_bytes: 1 << 16,
};

/// A kind is stored as its place here.
const KINDS: [Kind; 3] = [Kind::Unknown, Kind::Ending, Kind::Bifurcation];

impl Template {
    /// The template in the library's versioned, checksummed format. Nothing is rounded.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FORMAT);
        writer.value(self.dpi);
        writer.value(self.minutiae.len() as u16);
        for m in &self.minutiae {
            writer.value([m.x, m.y, m.direction.radians(), m.quality]);
            writer.value(KINDS.iter().position(|&kind| kind == m.kind).unwrap_or(0) as u8);
        }
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this version of the library or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::open(FORMAT, bytes)?;
        let dpi = reader.value()?;
        let count = reader.value::<u16>()?;
        let minutiae: Vec<_> = (0..count)
            .map(|_| read_minutia(&mut reader))
            .collect::<Result<_>>()?;
        let template = Self::bare(&minutiae, dpi).map_err(|error| reader.malformed(error))?;
        reader.finish()?;
        Ok(template)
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
