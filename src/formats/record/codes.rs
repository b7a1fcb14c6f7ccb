//! Finger and impression codes, of which each standard has its own choice.

use super::{Standard, View};
use crate::error::{Error, Result};
use crate::formats::label::{one_finger, slap};

const UNKNOWN_FINGER: u8 = 0;
const LIVE_PLAIN: u8 = 0;
const LIVE_ROLLED: u8 = 1;
const NONLIVE_PLAIN: u8 = 2;
const CONTACTLESS: u8 = 24;
/// ANSI 378-2004's code for contactless, and ISO 19794-2:2011's for a vertical roll.
const AMBIGUOUS: u8 = 9;
const OTHER: u8 = 28;

/// A view's codes in one standard.
pub(super) struct Codes {
    pub finger: u8,
    pub impression: u8,
    /// How many of the two say less than the view's own.
    pub replaced: usize,
}

impl Codes {
    pub fn of(view: &View, to: Standard) -> Result<Self> {
        let is_own = view.capture.read_as == Some(to);
        let finger = match view.finger {
            UNKNOWN_FINGER => Some(UNKNOWN_FINGER),
            code if to == Standard::Iso2011 && slap(code).is_some() => Some(code),
            code => one_finger(code),
        };
        let fits = !to.is_first_edition() || view.impression <= 0x0f;
        let (impression, is_exact) = match is_own && fits {
            true => (view.impression, true),
            false => impression(view, to)?,
        };
        Ok(Self {
            finger: finger.unwrap_or(UNKNOWN_FINGER),
            impression,
            replaced: usize::from(finger.is_none()) + usize::from(!is_exact),
        })
    }
}

/// The nearest code that `to` has, and whether it is true of the view.
fn impression(view: &View, to: Standard) -> Result<(u8, bool)> {
    use Standard::{Ansi2004, Ansi2009, Iso2005, Iso2011};
    let code = match (view.impression, view.capture.read_as) {
        (AMBIGUOUS, Some(Ansi2004)) => CONTACTLESS,
        (AMBIGUOUS, Some(Iso2011)) if to != Iso2011 => LIVE_ROLLED,
        (code, _) => code,
    };
    Ok(match (code, to) {
        (0..=3 | 8, _)
        | (AMBIGUOUS, Ansi2004)
        | (4..=9 | 28 | 29, Iso2011)
        | (10 | 11 | 20..=29, Ansi2009) => (code, true),
        // These only add whether the sensor was optical.
        (20 | 22, _) => (LIVE_PLAIN, true),
        (21 | 23, _) => (LIVE_ROLLED, true),
        (24..=27 | 41 | 42, Ansi2004) => (AMBIGUOUS, true),
        (24..=27 | 41 | 42, Iso2011 | Ansi2009) => (CONTACTLESS, true),
        (24..=27 | 41 | 42, Iso2005) => {
            return Err(Error::InvalidArgument(format!(
                "{} has no code for a contactless impression; use another standard, or state the \
                 impression",
                to.name()
            )));
        }
        (_, Iso2011 | Ansi2009) => (OTHER, false),
        (4..=7, _) => (NONLIVE_PLAIN, false),
        _ => (LIVE_PLAIN, false),
    })
}
