//! Matchers: from two prints' features to a score.

mod matcher;

pub use matcher::{Matcher, Similarity};
