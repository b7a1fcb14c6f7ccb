//! Patches as the rows of a matrix.

use ndarray::{ArrayView1, ArrayView2, Axis};

use crate::error::{Error, Result};

/// Refuses rows that do not hold `length` values.
pub(super) fn check_rows(rows: ArrayView2<f32>, length: usize) -> Result<()> {
    if rows.ncols() != length {
        let message = format!("{} values where {length} are expected", rows.ncols());
        return Err(Error::InvalidArgument(message));
    }
    // NaN and infinity survive a sum, which is quicker than a test of each value.
    if !rows.sum().is_finite() {
        return Err(Error::InvalidArgument(
            "a value is not a finite number".into(),
        ));
    }
    Ok(())
}

/// `values` as the only row.
pub(super) fn one_row(values: &[f32]) -> ArrayView2<'_, f32> {
    ArrayView1::from(values).insert_axis(Axis(0))
}
