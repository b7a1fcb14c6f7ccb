//! An extractor, a verifier, a matcher and the twist as one value.
//!
//! ```
//! use minutia::extract::Extractor;
//! use minutia::{pipeline::Pipeline, synthetic::Finger, twist::TwistOptions};
//!
//! let pipeline = Pipeline::builder().twist(TwistOptions::default()).build()?;
//! let a = pipeline.extract(&Finger::new(1).print(1).image)?;
//! let b = pipeline.extract(&Finger::new(1).print(2).image)?;
//! assert!(pipeline.compare(&a, &b)?.score > 40.0);
//! # Ok::<(), minutia::Error>(())
//! ```

mod builder;
mod features;
mod run;
mod stages;

pub use builder::PipelineBuilder;
pub use features::Features;
pub use run::Pipeline;
pub use stages::Verification;
