//! Enhancing a whole print, in blocks that overlap by half.

use std::f32::consts::PI;

use ndarray::{Array2, Array3, ArrayView2, azip, s};

use super::enhance::{Enhancer, fade};
use super::{Frame, Grid, Image, Ridges};
use crate::minutia::Angle;

const SIDE: usize = Enhancer::SIDE;
const HOP: usize = SIDE / 2;
/// Grey levels of an enhanced image for one unit of the wave.
const GREY_GAIN: f32 = 80.0;

impl Ridges {
    /// The same print after the [`Enhancer`], with each block's ridge direction taken from itself.
    pub fn enhanced(&self) -> Self {
        let (width, height) = self.size();
        let (columns, rows) = (width.div_ceil(HOP) + 1, height.div_ceil(HOP) + 1);
        let inside = s![HOP..HOP + height, HOP..HOP + width];
        let place = |row: usize, column: usize| {
            s![
                row * HOP..row * HOP + SIDE,
                column * HOP..column * HOP + SIDE
            ]
        };
        let mut wave = Array2::zeros(((rows + 1) * HOP, (columns + 1) * HOP));
        wave.slice_mut(inside).assign(
            &ArrayView2::from_shape((height, width), &self.values()).expect("the wave's size"),
        );

        // With the enhancer's own fading these make raised cosines, which sum to one.
        let bell = |at: usize| (PI * (at as f32 + 0.5) / SIDE as f32).sin().powi(2) / fade(at);
        let blend = Array2::from_shape_fn((SIDE, SIDE), |(y, x)| bell(y) * bell(x));
        let enhancer = Enhancer::new(1.0).expect("the spacing is in range");
        let mut blocks = Array3::zeros((columns, SIDE, SIDE));
        let mut sum = Array2::<f32>::zeros(wave.dim());
        for row in 0..rows {
            for (column, mut block) in blocks.outer_iter_mut().enumerate() {
                block.assign(&wave.slice(place(row, column)));
            }
            let values = blocks.as_slice_mut().expect("standard layout");
            enhancer.enhance(values, None).expect("the wave is finite");
            for (column, block) in blocks.outer_iter().enumerate() {
                azip!((sum in sum.slice_mut(place(row, column)), value in block, weight in &blend) *sum += value * weight);
            }
        }
        let values = sum.slice(inside).to_owned().into_raw_vec_and_offset().0;
        self.with_values(&values).expect("the wave's size")
    }
}

impl Image {
    /// The print with even contrast and [enhanced](Ridges::enhanced) ridges, at the same size and
    /// resolution. The background becomes mid-grey.
    pub fn enhanced(&self) -> Self {
        let (ridges, width) = (Ridges::new(self).enhanced(), self.width());
        let row = Grid::new((0..width).map(|x| (ridges.to_wave(x as f32, 0.0).0, 0.0)));
        let (mut wave, mut pixels) = (vec![0.0; width], Vec::with_capacity(self.pixels().len()));
        for y in 0..self.height() {
            let start = (0.0, ridges.to_wave(0.0, y as f32).1);
            ridges.sample(&row, &Frame::new(start, Angle::ZERO), &mut wave);
            pixels.extend(wave.iter().map(|value| (128.5 - GREY_GAIN * value) as u8));
        }
        Self::new(pixels, width, self.height(), self.dpi()).expect("the shape is this image's")
    }
}
