//! Match-twist-match: a second chance for a pair whose score is near the decision.
//!
//! An extractor finds other minutiae when the finger is turned. A [`Twister`] matches, estimates
//! the rotation, turns each image to lie as the other does, extracts again and matches again. It
//! works over any [`Extractor`](crate::extract::Extractor) and
//! [`Matcher`](crate::matching::Matcher), and calls them from the caller's thread alone.
//!
//! After Jain, Wilber and Boult, "Issues in rotational (non-)invariance and image preprocessing";
//! `docs/twist.md` says where it departs from their method.

mod alignment;
mod fusion;
mod merge;
mod options;
mod points;
mod report;
mod subject;
#[cfg(test)]
mod tests;
mod twister;
mod unbend;

pub use alignment::Alignment;
pub use fusion::{FusedReport, Fusion};
pub use options::{Combine, TwistOptions};
pub use report::{Outcome, Report};
pub use subject::Subject;
pub use twister::Twister;
