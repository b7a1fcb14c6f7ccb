//! Where an image's fingers are, and how good.
//!
//! [`Image::fingers`](crate::Image::fingers) gives each finger of a slap, a card or a single print.

mod assessment;
mod bounds;
mod crossing;
pub(crate) mod finder;
mod fingers;
mod layout;
mod regions;
pub(crate) mod scan;
pub(crate) mod survey;

pub(crate) use assessment::{Assessment, why_none};
pub use bounds::Bounds;
pub use finder::Finder;
pub(crate) use fingers::{Capture, captures, check_finger, only_capture};

pub use crate::engine::FoundFinger;
pub use crate::fault::{Edge, Fault};
