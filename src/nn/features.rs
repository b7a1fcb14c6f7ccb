//! What a classifier reads and says: features in, a logit out.

use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::error::{Error, Result};

/// The most features that a classifier takes.
pub const MAX_FEATURES: usize = 4096;

/// Declares a network's inputs by name. `name => (scale, offset)` brings a feature to about ±1.
///
/// A stored network knows its inputs by their places, so a new feature goes at the end.
macro_rules! features {
    ($(#[$about:meta])* $visibility:vis struct $name:ident {
        $($(#[$doc:meta])* $field:ident => ($scale:literal, $offset:literal),)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name<T = f32> {
            $($(#[$doc])* pub $field: T,)*
        }

        impl $name {
            pub const COUNT: usize = [$(stringify!($field)),*].len();
        }

        impl<T> $name<T>
        where
            T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<f32, Output = T>,
        {
            #[inline(always)]
            pub fn standardised(&self) -> Self {
                Self { $($field: self.$field * $scale + $offset),* }
            }

            #[inline(always)]
            pub fn inputs(&self) -> [T; $name::COUNT] {
                let standardised = self.standardised();
                [$(standardised.$field),*]
            }
        }
    };
}
pub(crate) use features;

/// The features at `indices` of each row.
pub(crate) fn columns(features: ArrayView2<f32>, indices: &[usize]) -> Array2<f32> {
    let shape = (features.nrows(), indices.len());
    Array2::from_shape_fn(shape, |(row, column)| features[(row, indices[column])])
}

/// The probability that has these log odds.
pub(crate) fn logistic(log_odds: f32) -> f32 {
    // Overflow inside a classifier leaves NaN, which speaks for nothing.
    (1.0 / (1.0 + (-log_odds).exp())).max(0.0)
}

/// Refuses rows that are not `width` finite numbers.
pub(crate) fn check_features(features: ArrayView2<f32>, width: usize) -> Result<()> {
    if features.ncols() != width {
        let message = format!("{} features where {width} are expected", features.ncols());
        return Err(Error::InvalidArgument(message));
    }
    // With no early exit the loop vectorises.
    let is_finite = |row: ArrayView1<f32>| row.fold(true, |all, value| all & value.is_finite());
    match features.outer_iter().position(|row| !is_finite(row)) {
        Some(row) => Err(Error::InvalidArgument(format!(
            "sample {row} has a feature that is not a finite number"
        ))),
        None => Ok(()),
    }
}
