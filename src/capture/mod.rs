//! Where an image's fingers are, and how good.

pub(crate) mod finder;

pub use finder::Finder;
