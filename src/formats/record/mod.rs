//! ISO 19794-2 and ANSI 378 finger minutiae records.

mod codes;
mod extension;
mod minutiae;
mod read;
mod view;
mod write;

pub use extension::Extension;
pub(super) use minutiae::{StoredMinutia, kind_of_code};
pub use view::View;

use crate::geometry::Angle;

/// The most minutiae that one view of a record holds.
pub const MAX_VIEW_MINUTIAE: usize = 255;

const MAGIC: &[u8; 4] = b"FMR\0";
/// The registered owner code for a vendor that is not known.
const UNKNOWN_VENDOR: u16 = 0x0103;
/// The quality that the later editions write for one that was not measured.
const NOT_REPORTED: u8 = 254;

/// A standard and its edition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// ISO/IEC 19794-2:2005, which most systems exchange.
    Iso2005,
    /// ISO/IEC 19794-2:2011.
    Iso2011,
    /// ANSI INCITS 378-2004.
    Ansi2004,
    /// ANSI INCITS 378-2009.
    Ansi2009,
}

impl Standard {
    /// The name and edition, such as `ANSI 378-2004`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Iso2005 => "ISO 19794-2:2005",
            Self::Iso2011 => "ISO 19794-2:2011",
            Self::Ansi2004 => "ANSI 378-2004",
            Self::Ansi2009 => "ANSI 378-2009",
        }
    }

    fn is_iso(self) -> bool {
        matches!(self, Self::Iso2005 | Self::Iso2011)
    }

    /// The first editions state one size and resolution for all views, and 0 for no quality.
    fn is_first_edition(self) -> bool {
        matches!(self, Self::Iso2005 | Self::Ansi2004)
    }

    fn angle_steps(self) -> f32 {
        if self.is_iso() { 256.0 } else { 180.0 }
    }

    fn angle(self, steps: u8) -> Angle {
        Angle::from_degrees(f32::from(steps) * 360.0 / self.angle_steps())
    }

    fn steps(self, angle: Angle) -> u8 {
        ((angle.degrees() / 360.0 * self.angle_steps()).round() % self.angle_steps()) as u8
    }
}

/// The minutiae of one or more fingers or impressions.
///
/// ```
/// use minutia::formats::{Record, Standard, View};
/// use minutia::{Angle, Minutia};
///
/// let minutiae = [Minutia::new(120.0, 80.0, Angle::from_degrees(90.0))];
/// let view = View::new(&minutiae, 388, 374, 500.0)?;
/// let bytes = Record::new(vec![view]).encode(Standard::Ansi2004)?.bytes;
///
/// let record = Record::from_bytes(&bytes)?;
/// assert_eq!(record.standard(), Standard::Ansi2004);
/// assert_eq!(record.views[0].minutiae, minutiae);
/// # Ok::<(), minutia::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// In the record's order.
    pub views: Vec<View>,
    /// The registered owner of the product that made the record. ISO has no such field.
    pub vendor: u16,
    /// The vendor's code for that product. ISO has no such field.
    pub product: u16,
    standard: Standard,
}

impl Record {
    /// A record of an unknown vendor.
    pub fn new(views: Vec<View>) -> Self {
        Self {
            views,
            vendor: UNKNOWN_VENDOR,
            product: 0,
            standard: Standard::Iso2005,
        }
    }

    /// Adds `view`, numbered after the other views of its finger.
    pub fn add_view(&mut self, mut view: View) {
        let others = self
            .views
            .iter()
            .filter(|other| other.finger == view.finger);
        view.number = u8::try_from(others.count()).unwrap_or(u8::MAX);
        self.views.push(view);
    }

    /// The standard that the record was read as. For a new one, ISO 19794-2:2005.
    pub fn standard(&self) -> Standard {
        self.standard
    }
}

/// A record's bytes, and what they had no room for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encoded {
    /// The record.
    pub bytes: Vec<u8>,
    /// How many minutiae were left out, those of lowest quality in views of more than 255.
    pub dropped_minutiae: usize,
    /// How many standard extension blocks were left out: ridge counts that number dropped
    /// minutiae, and blocks that the other standard lays out differently. Never a vendor's.
    pub dropped_extensions: usize,
    /// How many finger and impression codes the standard lacks, so that a vaguer one was written:
    /// a slap becomes an unknown finger, and a latent impression a plain one from paper.
    pub replaced_codes: usize,
}
