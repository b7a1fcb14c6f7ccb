//! What a twister did with one pair.

use std::fmt;

use crate::geometry::Angle;

/// Why a pair was or was not twisted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The first score was in the band and the minutiae suggested a rotation.
    Twisted,
    /// The first score was a clear non-match.
    BelowBand,
    /// The first score was a clear match.
    AboveBand,
    /// Neither side has an image to turn.
    NoImage,
    /// No rotation had enough support among the minutiae.
    NoAlignment,
    /// The extractor found no finger or too few minutiae in the turned images, or gave up on them.
    NothingExtracted,
}

/// The result of [`Twister::compare`](super::Twister::compare).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// The score to decide by: the first, or the two combined.
    pub score: f32,
    /// The matcher's score before any twist.
    pub first: f32,
    /// Its score after the twist, if there was one.
    pub second: Option<f32>,
    /// The turn that brings the probe onto the reference: the matcher's, or else the estimate.
    pub rotation: Option<Angle>,
    /// The [`support`](super::Alignment::support) of the estimate; 0 if there is none.
    pub support: f32,
    /// What the probe's image was turned by, if it was.
    pub probe_turn: Option<Angle>,
    /// What the reference's image was turned by, if it was.
    pub reference_turn: Option<Angle>,
    /// How many extractions this comparison ran; a reused one does not count.
    pub extractions: usize,
    /// Why it did or did not twist.
    pub outcome: Outcome,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Twisted => "twisted",
            Self::BelowBand => "not twisted: a clear non-match",
            Self::AboveBand => "not twisted: a clear match",
            Self::NoImage => "not twisted: neither side has an image",
            Self::NoAlignment => "not twisted: the minutiae agree on no rotation",
            Self::NothingExtracted => "not twisted: nothing was found in the turned image",
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}", self.score, self.outcome)?;
        if let Some(second) = self.second {
            write!(f, ": first {}, second {second}", self.first)?;
        }
        if let Some(rotation) = self.rotation {
            write!(f, "; rotation {:.0} degrees", rotation.signed_degrees())?;
        }
        f.write_str(")")
    }
}
