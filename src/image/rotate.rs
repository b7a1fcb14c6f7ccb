//! Turning an image about its centre, and carrying minutiae to the turned image and back.

use fearless_simd::{f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;

use super::Image;
use super::plane::Plane;
use super::taps::Taps;
use crate::error::{Error, Result};
use crate::geometry::STANDARD_DPI;
use crate::geometry::{Angle, Minutia};
use crate::simd::{LANES, bytes::round_all, transpose::transpose, vectorised};

/// Pixels of fill around the source: the four taps of a sample outside see nothing else.
const MARGIN: usize = 4;
/// The fill is the border blurred by this many pixels at 500 dpi, which leaves no ridges in it.
const FILL_SIGMA: f32 = 14.0;
/// Closer than this to a quarter turn is only the rounding of an angle.
const QUARTER_TOLERANCE_DEGREES: f32 = 1e-3;

/// How the pixels of an image and of its [`rotated`](Image::rotated) copy correspond.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    angle: Angle,
    from: (usize, usize),
    to: (usize, usize),
}

impl Turn {
    /// The turn of `image` by `angle`, counter-clockwise.
    pub fn new(image: &Image, angle: Angle) -> Self {
        let from = (image.width(), image.height());
        let (sin, cos) = angle.radians().sin_cos();
        // The slack keeps rounding from adding a row to a quarter turn.
        let extent = |a: usize, b: usize| {
            (a as f32 * cos.abs() + b as f32 * sin.abs() - 0.3).ceil() as usize
        };
        let to = (extent(from.0, from.1), extent(from.1, from.0));
        Self { angle, from, to }
    }

    /// The width and height of the turned image.
    pub fn size(&self) -> (usize, usize) {
        self.to
    }

    /// A minutia of the original image, in the turned one.
    pub fn forward(&self, minutia: &Minutia) -> Minutia {
        carry(minutia, self.from, self.angle, self.to)
    }

    /// A minutia of the turned image, in the original one; `None` if it lies in the fill.
    pub fn back(&self, minutia: &Minutia) -> Option<Minutia> {
        let back = carry(minutia, self.to, -self.angle, self.from);
        let inside = |at: f32, length: usize| (-0.5..=length as f32 - 0.5).contains(&at);
        (inside(back.x, self.from.0) && inside(back.y, self.from.1)).then_some(back)
    }

    /// Where the turned image's point (`x`, `y`) lies in the original.
    fn source(&self, x: f32, y: f32) -> (f32, f32) {
        let point = Minutia::new(x, y, Angle::ZERO);
        let back = carry(&point, self.to, -self.angle, self.from);
        (back.x, back.y)
    }
}

fn carry(minutia: &Minutia, from: (usize, usize), angle: Angle, to: (usize, usize)) -> Minutia {
    let middle = |length: usize| (length as f32 - 1.0) / 2.0;
    let (dx, dy) = angle.turn(minutia.x - middle(from.0), minutia.y - middle(from.1));
    Minutia {
        x: dx + middle(to.0),
        y: dy + middle(to.1),
        direction: minutia.direction + angle,
        ..*minutia
    }
}

impl Image {
    /// The same pixels, turned counter-clockwise by `quarters` right angles.
    pub fn quarter_turned(&self, quarters: i32) -> Self {
        let (mut pixels, mut width, mut height) =
            (self.pixels().to_vec(), self.width(), self.height());
        if quarters % 2 != 0 {
            // A turn clockwise, which is the transpose seen in a mirror.
            transpose(self.pixels(), width, &mut pixels);
            (width, height) = (height, width);
            pixels
                .chunks_exact_mut(width)
                .for_each(|row| vectorised!(simd => reverse(simd, row)));
        }
        if matches!(quarters.rem_euclid(4), 1 | 2) {
            vectorised!(simd => reverse(simd, &mut pixels));
        }
        self.redrawn(pixels, (width, height), self.dpi())
            .expect("a quarter turn keeps the sides and the area")
    }

    /// The image turned counter-clockwise about its centre, on a canvas that holds all of it.
    ///
    /// Interpolation is bicubic, and a multiple of 90 degrees is lossless. The new corners continue
    /// the border's brightness, so they add no edge. [`Turn`] maps minutiae between the two images.
    pub fn rotated(&self, angle: Angle) -> Result<Self> {
        if !angle.radians().is_finite() {
            return Err(Error::InvalidArgument(
                "the angle is not a finite number".into(),
            ));
        }
        let quarters = (angle.degrees() / 90.0).round();
        if (angle.degrees() - 90.0 * quarters).abs() < QUARTER_TOLERANCE_DEGREES {
            return Ok(self.quarter_turned(quarters as i32));
        }
        let turn = Turn::new(self, angle);
        let (width, height) = turn.to;
        Self::check_shape(width, height, self.dpi())?;
        self.along_rows(turn.to, |y| turn.source(0.0, y), (-angle).step())
    }

    /// An image of `size` whose row y starts at this one's point `start(y)`, and goes on by `step`.
    pub(crate) fn along_rows(
        &self,
        size: (usize, usize),
        start: impl Fn(f32) -> (f32, f32),
        step: (f32, f32),
    ) -> Result<Self> {
        let (padded, from) = (self.padded(), (self.width(), self.height()));
        let pixels = vectorised!(simd => resample(simd, &padded, [from, size], &start, step));
        self.redrawn(pixels, size, self.dpi())
    }

    /// The pixels inside [`MARGIN`] pixels of fill.
    fn padded(&self) -> Vec<u8> {
        let (view, width, height) = (self.view(), self.width(), self.height());
        let sigma = FILL_SIGMA * self.dpi() / STANDARD_DPI;
        let fill = |border: ndarray::ArrayView1<u8>| {
            let length = border.len();
            let column = Plane {
                values: border.iter().map(|&grey| f32::from(grey)).collect(),
                width: 1,
                height: length,
            };
            let blurred = column.filtered_down(&Taps::gaussian(length, length, 1.0, sigma));
            Vec::from_iter(blurred.values.iter().map(|grey| (grey + 0.5) as u8))
        };
        let [mut top, mut bottom] = [0, height - 1].map(|y| fill(view.row(y)));
        let [mut left, mut right] = [0, width - 1].map(|x| fill(view.column(x)));
        meet(&mut top, &mut left, (false, false), sigma);
        meet(&mut top, &mut right, (true, false), sigma);
        meet(&mut bottom, &mut left, (false, true), sigma);
        meet(&mut bottom, &mut right, (true, true), sigma);

        let mut padded = Vec::with_capacity((width + 2 * MARGIN) * (height + 2 * MARGIN));
        let mut push = |row: &[u8], y: usize| {
            padded.extend([left[y]; MARGIN]);
            padded.extend(row);
            padded.extend([right[y]; MARGIN]);
        };
        (0..MARGIN).for_each(|_| push(&top, 0));
        (self.pixels().chunks(width).zip(0..)).for_each(|(row, y)| push(row, y));
        (0..MARGIN).for_each(|_| push(&bottom, height - 1));
        padded
    }
}

#[simd]
fn reverse<S: Simd>(_: S, pixels: &mut [u8]) {
    pixels.reverse();
}

/// Bends the fill of a row and of a column to one value at their corner, over about `reach` pixels.
fn meet(row: &mut [u8], column: &mut [u8], (at_right, at_bottom): (bool, bool), reach: f32) {
    let place = |line: &[u8], from_end: bool, k: usize| match from_end {
        true => line.len() - 1 - k,
        false => k,
    };
    let corner = f32::from(row[place(row, at_right, 0)])
        .midpoint(f32::from(column[place(column, at_bottom, 0)]));
    for (line, from_end) in [(row, at_right), (column, at_bottom)] {
        for k in 0..line.len().min(reach as usize) {
            let at = place(line, from_end, k);
            line[at] = (corner + (f32::from(line[at]) - corner) * k as f32 / reach + 0.5) as u8;
        }
    }
}

/// The Catmull-Rom weights of the four samples around a point `t` past the second.
#[inline(always)]
fn weights<S: Simd>(t: f32x16<S>) -> [f32x16<S>; 4] {
    let s = -t + 1.0;
    let outer = t * s * -0.5;
    let inner = |d: f32x16<S>| d.mul_add(1.5, -2.5).mul_add(d * d, 1.0);
    [outer * s, inner(t), inner(s), outer * t]
}

#[simd]
fn resample<S: Simd>(
    simd: S,
    padded: &[u8],
    [from, (width, height)]: [(usize, usize); 2],
    start: &dyn Fn(f32) -> (f32, f32),
    (step_x, step_y): (f32, f32),
) -> Vec<u8> {
    let stride = from.0 + 2 * MARGIN;
    let last = |length: usize| (length + 2 * MARGIN - 4) as f32;
    let lanes = f32x16::from_fn(simd, |lane| lane as f32);
    let blocks = width.div_ceil(LANES);
    let (mut right, mut down) = (vec![[0.0; LANES]; blocks], vec![[0.0; LANES]; blocks]);
    let (mut cells, mut taps) = (vec![[0; LANES]; blocks], vec![[[0; LANES]; 4]; blocks]);
    let mut greys = vec![[0.0; LANES]; blocks];
    let mut pixels = vec![0; width * height];
    for (y, out) in pixels.chunks_exact_mut(width).enumerate() {
        // A position here is that of the first tap, one pixel up and left of the point.
        let start = start(y as f32);
        let first_tap = MARGIN as f32 - 1.0;
        for block in 0..blocks {
            let along = lanes + (block * LANES) as f32;
            let x = along.mul_add(step_x, start.0 + first_tap).max(0.0);
            let y = along.mul_add(step_y, start.1 + first_tap).max(0.0);
            let (x, y) = (x.min(last(from.0)), y.min(last(from.1)));
            let (column, row): (i32x16<S>, i32x16<S>) = (x.to_int(), y.to_int());
            (x - column.to_float::<f32x16<S>>()).store_slice(&mut right[block]);
            (y - row.to_float::<f32x16<S>>()).store_slice(&mut down[block]);
            (row * stride as i32 + column).store_slice(&mut cells[block]);
        }
        for (cells, taps) in cells.iter().zip(&mut taps) {
            for (lane, &cell) in cells.iter().enumerate() {
                let square = &padded[cell as usize..][..3 * stride + 4];
                for (row, taps) in taps.iter_mut().enumerate() {
                    let four = &square[row * stride..][..4];
                    taps[lane] = i32::from_le_bytes([four[0], four[1], four[2], four[3]]);
                }
            }
        }
        for block in 0..blocks {
            let across = weights(f32x16::from_slice(simd, &right[block]));
            let downward = weights(f32x16::from_slice(simd, &down[block]));
            let mut grey = f32x16::splat(simd, 0.0);
            for (taps, weight) in taps[block].iter().zip(downward) {
                let four = i32x16::from_slice(simd, taps);
                let mut sum = f32x16::splat(simd, 0.0);
                for (shift, weight) in [0, 8, 16, 24].into_iter().zip(across) {
                    let tap: f32x16<S> = ((four >> shift) & 255).to_float();
                    sum = tap.mul_add(weight, sum);
                }
                grey = sum.mul_add(weight, grey);
            }
            grey.store_slice(&mut greys[block]);
        }
        round_all(simd, greys.as_flattened(), out);
    }
    pixels
}

#[cfg(test)]
mod tests;
