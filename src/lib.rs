//! Fingerprint minutiae: verification, extraction, matching and search.
//!
//! ```
//! use minutia::{Template, synthetic::Finger};
//!
//! let finger = Finger::new(1); // or `Image::open`
//! let a = Template::from_image(&finger.print(1).image)?;
//! let b = Template::from_image(&finger.print(2).image)?;
//! assert!(a.compare(&b)?.is_match(1e-4));
//! # Ok::<(), minutia::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | compare two prints | [`Image`], [`Template`], [`Comparison`] |
//! | find the fingers of a slap, or what is wrong with a capture | [`Image::fingers`] |
//! | compare a small image with another | [`Image::compare`], [`Sample`] |
//! | unlock with a small sensor | [`EnrolledFinger`] |
//! | enrol, check and identify people | [`Registry`] |
//! | search or deduplicate many templates | [`Gallery`] |
//! | use models of your own | [`Engine`] |
//! | clean another extractor's minutiae | [`verify::ConvVerifier`] |
//! | give a turned finger a second chance with another matcher | [`twist::Twister`] |
//! | join an extractor, a verifier, a matcher and the twist | [`pipeline::Pipeline`] |
//! | open any file as prints | [`Template::from_file`], [`files::OpenOptions`] |
//! | measure a system | [`evaluate::System`] |
//! | read and write NBIS, ISO and ANSI files | [`formats`] |
//!
//! Positions are pixels of the caller's image from its top left, and directions run
//! counter-clockwise from east, as in ISO 19794-2.

pub mod batch;
pub mod capture;
#[cfg(feature = "evaluate")]
pub mod dataset;
pub mod drop_in;
#[cfg(feature = "evaluate")]
pub mod evaluate;
pub mod extract;
pub mod features;
pub mod files;
pub mod formats;
pub mod gallery;
pub mod image;
pub mod learn;
pub mod matching;
pub mod pipeline;
#[cfg(feature = "registry")]
pub mod registry;
pub mod simd;
pub mod synthetic;
pub mod touch;
#[cfg(feature = "train")]
pub mod train;
pub mod twist;
pub mod verify;

mod engine;
mod error;
mod fault;
#[cfg(feature = "capi")]
mod ffi;
mod geometry;
mod nn;
mod stored;
mod symmetric;
#[cfg(feature = "evaluate")]
mod threads;
mod workers;

pub use crate::engine::{Engine, EnrolledFinger, Models, Sample};
pub use crate::error::{Error, Result};
pub use crate::gallery::Gallery;
pub use crate::geometry::{Angle, Kind, MAX_MINUTIAE, Minutia};
pub use crate::image::Image;
pub use crate::matching::{Comparison, Template};
#[cfg(feature = "registry")]
pub use crate::registry::Registry;

/// The version of `ndarray` whose arrays this crate takes and gives.
pub use ndarray;

/// Runs the manual's snippets with the tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/capture.md")]
    mod capture {}
    #[doc = include_str!("../docs/compare.md")]
    mod compare {}
    #[doc = include_str!("../docs/evaluation.md")]
    mod evaluation {}
    #[doc = include_str!("../docs/extraction.md")]
    mod extraction {}
    #[doc = include_str!("../docs/find.md")]
    mod find {}
    #[doc = include_str!("../docs/formats.md")]
    mod formats {}
    #[doc = include_str!("../docs/models.md")]
    mod models {}
    #[doc = include_str!("../docs/people.md")]
    mod people {}
    #[doc = include_str!("../docs/published-verifiers.md")]
    mod published_verifiers {}
    #[doc = include_str!("../docs/registry.md")]
    mod registry {}
    #[doc = include_str!("../docs/search.md")]
    mod search {}
    #[doc = include_str!("../docs/small-sensor.md")]
    mod small_sensor {}
    #[doc = include_str!("../docs/twist.md")]
    mod twist {}
}
