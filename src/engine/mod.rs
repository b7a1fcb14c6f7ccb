//! The models as one value, and the calls that use them.

mod embedded;
#[allow(
    clippy::module_inception,
    reason = "the file holds the type of its name"
)]
mod engine;
mod enrolment;
mod found;
mod models;

pub use embedded::BuiltinMatcher;
pub use engine::Engine;
pub use found::FoundFinger;
pub use models::Models;
