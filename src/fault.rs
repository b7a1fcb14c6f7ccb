//! What can be wrong with a capture.

use std::fmt;

/// A side of an image, as it is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

/// What is wrong with a capture. It prints as a few words for the operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The ridges have little contrast: a dry finger or a light touch, or only the mark of the last.
    TooFaint,
    /// The valleys are closed: a wet finger, too much ink or too hard a press.
    TooDark,
    /// The finger moved, or is out of focus.
    Blurred,
    /// Too little of the finger shows.
    TooLittleFinger,
    /// The finger runs off this side of the image.
    OffCentre(Edge),
    /// There are several fingers where one was asked for, or two lie over each other.
    SeveralFingers,
    /// The mark of an earlier finger shows beside this one.
    Residue,
    /// Noise, dirt or print covers much of the finger.
    Noisy,
}

impl Fault {
    /// What the operator can do about it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::TooFaint => "press more firmly, or moisten the finger",
            Self::TooDark => "dry the finger, or press more lightly",
            Self::Blurred => "hold the finger still",
            Self::TooLittleFinger => "lay the finger flat",
            Self::OffCentre(Edge::Left) => "move the finger to the right",
            Self::OffCentre(Edge::Right) => "move the finger to the left",
            Self::OffCentre(Edge::Top) => "move the finger down",
            Self::OffCentre(Edge::Bottom) => "move the finger up",
            Self::SeveralFingers => "give one finger at a time",
            Self::Residue | Self::Noisy => "clean the sensor",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::TooFaint => "too faint",
            Self::TooDark => "too dark or wet",
            Self::Blurred => "blurred",
            Self::TooLittleFinger => "too little finger",
            Self::OffCentre(Edge::Left) => "off centre to the left",
            Self::OffCentre(Edge::Right) => "off centre to the right",
            Self::OffCentre(Edge::Top) => "off centre to the top",
            Self::OffCentre(Edge::Bottom) => "off centre to the bottom",
            Self::SeveralFingers => "more than one finger",
            Self::Residue => "residue of another finger",
            Self::Noisy => "noisy",
        })
    }
}
