//! Generated prints with known minutiae.
//!
//! A [`Finger`] is a wave, `cos ψ`, dark where it is positive. Its phase is the sum of a smooth
//! part, which draws an arch, a loop or a whorl, and of one spiral for each minutia:
//!
//! ```text
//! ψ(z) = 2π flow(z) / period + Σ ± arg(z − zᵢ)
//! ```
//!
//! A spiral adds one ridge on one side of its centre, so the minutiae are known exactly, with their
//! direction and kind. An [`Impression`] says how the finger is placed on the sensor, and gives a
//! [`Print`]: an image, and the minutiae that show in it. Equal seeds give equal prints.
//!
//! ```
//! use minutia::Angle;
//! use minutia::synthetic::{Finger, Impression};
//!
//! let finger = Finger::new(7);
//! let usual = finger.print(1);
//! let turned = finger.press(&Impression {
//!     rotation: Angle::from_degrees(30.0),
//!     creases: 3,
//!     ..Impression::default()
//! })?;
//! assert!(usual.minutiae.len() > 25 && turned.minutiae.len() > 25);
//! # Ok::<(), minutia::Error>(())
//! ```
//!
//! The prints are for tests and demonstrations. They have no deltas, pores or scars, and are easier
//! to match than real ones: error rates measured on them say nothing of a sensor.

mod finger;
mod flow;
mod impression;
mod placement;
mod print;
mod render;
#[cfg(test)]
mod tests;

pub use finger::Finger;
pub use flow::Pattern;
pub use impression::Impression;
pub use print::Print;

/// A number in `-1..1`.
fn signed(rng: &mut fastrand::Rng) -> f32 {
    2.0 * rng.f32() - 1.0
}
