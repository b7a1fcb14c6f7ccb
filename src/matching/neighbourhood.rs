//! A minutia's neighbours as a small picture in its own frame, which the geometry networks read.

use fearless_simd::{f32x4, prelude::*};
use fearless_simd_macros::simd;

use super::points::{MAX_TEMPLATE_MINUTIAE, Point};
use crate::simd::vectorised;

/// Raised whenever the picture is drawn differently, since a model is trained on one version of it.
pub(crate) const NEIGHBOURHOOD_VERSION: u16 = 1;
pub(crate) const SIDE: usize = 10;
pub(crate) const CHANNELS: usize = 12;
/// How far a neighbour counts, in pixels.
const RADIUS: f32 = 110.0;
/// Cells widen with distance, as errors do: a neighbour at r lands at `r / (r + SQUEEZE)`.
const SQUEEZE: f32 = 150.0;
/// A neighbour fades out over the last of this many parts of the radius.
const FADE_PARTS: f32 = 4.0;
/// The furthest neighbour stays this far inside the last cell.
const MARGIN: f32 = 0.01;
/// A template's minutiae, and as many false ones again in training.
const MOST_NEIGHBOURS: usize = 2 * MAX_TEMPLATE_MINUTIAE;
/// The values of the top left cell, which no neighbour reaches.
pub(crate) const FREE_CELL: std::ops::Range<usize> = 0..CHANNELS;

/// Writes the picture of `points[centre]`.
///
/// A neighbour of weight w whose direction differs by φ adds, to the four cells around it, w times
/// the harmonics of φ up to the fourth. A false minutia still shows the flow of the ridges, so it
/// also adds 1 - w times the harmonics 0 and 2.
pub(crate) fn draw(points: &[Point], centre: usize, picture: &mut [f32]) {
    assert!(points.len() <= MOST_NEIGHBOURS);
    picture.fill(0.0);
    vectorised!(simd => add_neighbours(simd, points, centre, picture));
}

#[simd]
fn add_neighbours<S: Simd>(simd: S, points: &[Point], centre: usize, picture: &mut [f32]) {
    let middle = (SIDE - 1) as f32 / 2.0;
    let cells = (middle - MARGIN) * (RADIUS + SQUEEZE) / RADIUS;
    let (origin, back) = (points[centre].pose.at, points[centre].pose.heading.conj());
    let square = |point: &Point| (point.pose.at - origin).norm_sqr();
    // Listed first, since a branch on each distance would be mispredicted as often as not.
    let (mut near, mut count) = ([0u8; MOST_NEIGHBOURS], 0);
    for (index, point) in points.iter().enumerate() {
        near[count % MOST_NEIGHBOURS] = index as u8;
        count += usize::from((index != centre) & (square(point) < RADIUS * RADIUS));
    }
    for &index in &near[..count] {
        let point = &points[usize::from(index)];
        let distance = square(point).sqrt();
        let at = (point.pose.at - origin) * back * (cells / (distance + SQUEEZE));
        let fade = (FADE_PARTS - FADE_PARTS * distance / RADIUS).min(1.0);
        let (real, false_) = (fade * point.weight, fade * (1.0 - point.weight));
        let one = point.pose.heading * back;
        let two = one * one;
        let (three, four) = (two * one, two * two);
        let votes = [
            f32x4::load_array(simd, [one.re, one.im, two.re, two.im]) * real,
            f32x4::load_array(simd, [three.re, three.im, four.re, four.im]) * real,
            f32x4::load_array(simd, [real, false_, false_ * two.re, false_ * two.im]),
        ];
        let (x, y) = (at.re + middle, at.im + middle);
        let (column, row) = (x as usize, y as usize);
        let (right, down) = (x - column as f32, y - row as f32);
        for (row, share) in [(row, 1.0 - down), (row + 1, down)] {
            let two_cells = &mut picture[(row * SIDE + column) * CHANNELS..][..2 * CHANNELS];
            for (part, sums) in two_cells.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let share = share * if part < 3 { 1.0 - right } else { right };
                (f32x4::from_slice(simd, sums) + votes[part % 3] * share).store_slice(sums);
            }
        }
    }
}
