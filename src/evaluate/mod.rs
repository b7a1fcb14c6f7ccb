//! Measuring any extractor and matcher.

mod rates;

pub use rates::ErrorRates;
