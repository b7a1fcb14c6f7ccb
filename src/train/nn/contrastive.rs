//! A loss that draws two views of one place together and pushes other places away.

use crate::simd::gemm::{Left, multiply_add};
use crate::simd::transpose::transpose;

/// The cross-entropy of finding each output's partner by cosine, in both directions.
///
/// `outputs` holds n first views and then their n second views, `width` values each; n is a
/// multiple of 16. `is_rival(i, j)` says whether first view i and second view j, i ≠ j, really
/// are different places. Writes the loss's `slopes`.
pub(crate) fn contrastive_loss(
    outputs: &[f32],
    width: usize,
    temperature: f32,
    is_rival: impl Fn(usize, usize) -> bool,
    slopes: &mut [f32],
) -> f32 {
    let n = outputs.len() / width / 2;
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let lengths: Vec<f32> = outputs
        .chunks(width)
        .map(|row| dot(row, row).sqrt() + 1e-9)
        .collect();
    let mut units = outputs.to_vec();
    for (row, length) in units.chunks_mut(width).zip(&lengths) {
        row.iter_mut().for_each(|value| *value /= length);
    }
    let (first, second) = units.split_at(n * width);
    let (mut columns, mut table) = (second.to_vec(), vec![0.0; n * n]);
    transpose(second, width, &mut columns);
    multiply_add(Left::rows(first, width), &columns, n, &mut table);

    let (mut row_totals, mut column_totals) = (vec![0.0; n], vec![0.0; n]);
    for (i, row) in table.chunks_mut(n).enumerate() {
        for (j, cell) in row.iter_mut().enumerate() {
            *cell = if i == j || is_rival(i, j) {
                (*cell / temperature).exp()
            } else {
                0.0
            };
            row_totals[i] += *cell;
            column_totals[j] += *cell;
        }
    }
    let mut loss = 0.0;
    for (i, row) in table.chunks_mut(n).enumerate() {
        loss += (row_totals[i] / row[i]).ln() + (column_totals[i] / row[i]).ln();
        for (cell, column_total) in row.iter_mut().zip(&column_totals) {
            *cell = *cell / row_totals[i] + *cell / column_total;
        }
        row[i] -= 2.0;
    }

    slopes.fill(0.0);
    let (first_slopes, second_slopes) = slopes.split_at_mut(n * width);
    multiply_add(Left::rows(&table, n), second, width, first_slopes);
    multiply_add(Left::transposed(&table, n), first, width, second_slopes);
    for ((slopes, unit), length) in slopes
        .chunks_mut(width)
        .zip(units.chunks(width))
        .zip(lengths)
    {
        let (radial, scale) = (dot(slopes, unit), 2.0 * n as f32 * temperature * length);
        slopes
            .iter_mut()
            .zip(unit)
            .for_each(|(slope, unit)| *slope = (*slope - radial * unit) / scale);
    }
    loss / (2 * n) as f32
}

#[test]
fn slopes_match_finite_differences() {
    let mut rng = fastrand::Rng::with_seed(6);
    let outputs: Vec<f32> = (0..32 * 16).map(|_| rng.f32() - 0.5).collect();
    let loss = |outputs: &[f32], slopes: &mut [f32]| {
        contrastive_loss(outputs, 16, 0.2, |i, j| i + j != 7, slopes)
    };
    let mut slopes = vec![0.0; outputs.len()];
    loss(&outputs, &mut slopes);
    for index in (0..outputs.len()).step_by(37) {
        let moved = |step| {
            let mut outputs = outputs.clone();
            outputs[index] += step;
            loss(&outputs, &mut slopes.clone())
        };
        assert!(((moved(0.01) - moved(-0.01)) / 0.02 - slopes[index]).abs() < 5e-4);
    }
}
