//! Fingerprint minutiae: verification, extraction, matching and search.

pub mod evaluate;

pub mod extract;

pub mod features;

pub mod formats;

pub mod image;

pub mod learn;

pub mod matching;

pub mod simd;

pub mod synthetic;

pub mod twist;

pub mod verify;

mod builtin;
mod error;
mod ffi;
mod minutia;
mod stored;
mod symmetric;

pub use crate::error::{Error, Result};
pub use crate::image::Image;
pub use crate::matching::{Comparison, Gallery, Template};
pub use crate::minutia::{Angle, Kind, MAX_MINUTIAE, Minutia};

#[cfg(doctest)]
#[doc = include_str!("../docs/formats.md")]
mod formats_page {}

#[cfg(doctest)]
#[doc = include_str!("../docs/evaluation.md")]
mod evaluation {}

#[cfg(doctest)]
#[doc = include_str!("../docs/published-verifiers.md")]
mod published_verifiers {}

#[cfg(doctest)]
#[doc = include_str!("../docs/twist.md")]
mod twist_page {}

#[cfg(doctest)]
#[doc = include_str!("../docs/search.md")]
mod search_page {}
