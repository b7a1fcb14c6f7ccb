//! The models as one value, and the calls that use them.

mod embedded;
#[allow(
    clippy::module_inception,
    reason = "the file holds the type of its name"
)]
mod engine;
mod enrolled_finger;
mod enrolment;
mod found;
mod models;
mod sample;
mod touch;

pub use embedded::BuiltinMatcher;
pub use engine::Engine;
pub use enrolled_finger::{Addition, EnrolledFinger, MAX_LEARNING_BYTES, TouchComparison};
pub use found::FoundFinger;
pub use models::Models;
pub use sample::Sample;
#[cfg(any(feature = "evaluate", feature = "registry"))]
pub(crate) use touch::Touch;
