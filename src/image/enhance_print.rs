//! Enhancing a whole print, in blocks that overlap by half.

use std::f32::consts::PI;

use super::enhance::{Enhancer, fade};
use super::{Frame, Grid, Image, Ridges};
use crate::geometry::Angle;

const SIDE: usize = Enhancer::SIDE;
const HOP: usize = SIDE / 2;
/// Grey levels of an enhanced image for one unit of the wave.
const GREY_GAIN: f32 = 80.0;

impl Ridges {
    /// The same print after the [`Enhancer`], with each block's ridge direction taken from itself.
    pub fn enhanced(&self) -> Self {
        let (width, height) = self.size();
        let (columns, rows) = (width.div_ceil(HOP) + 1, height.div_ceil(HOP) + 1);
        // Each line of a block that lies on the wave: its place in the block, and on the wave.
        let lines = |row: usize, column: usize| {
            let inside = |index: usize, length: usize| {
                (index * HOP).max(HOP)..(index * HOP + SIDE).min(length + HOP)
            };
            let across = inside(column, width);
            inside(row, height).map(move |y| {
                let in_block = (y - row * HOP) * SIDE + across.start - column * HOP;
                let on_wave = (y - HOP) * width + across.start - HOP;
                (
                    in_block..in_block + across.len(),
                    on_wave..on_wave + across.len(),
                )
            })
        };

        // With the enhancer's own fading these make raised cosines, which sum to one.
        let bell = |at: usize| (PI * (at as f32 + 0.5) / SIDE as f32).sin().powi(2) / fade(at);
        let bells = Vec::from_iter((0..SIDE).map(bell));
        let blend = Vec::from_iter((0..SIDE * SIDE).map(|i| bells[i / SIDE] * bells[i % SIDE]));
        let enhancer = Enhancer::new(1.0).expect("the spacing is in range");
        let (wave, mut sums) = (self.values(), vec![0.0; width * height]);
        let mut blocks = vec![[0.0; SIDE * SIDE]; columns];
        for row in 0..rows {
            for (column, block) in blocks.iter_mut().enumerate() {
                block.fill(0.0);
                for (in_block, on_wave) in lines(row, column) {
                    block[in_block].copy_from_slice(&wave[on_wave]);
                }
            }
            enhancer
                .enhance(blocks.as_flattened_mut(), None)
                .expect("the wave is finite");
            for (column, block) in blocks.iter().enumerate() {
                for (in_block, on_wave) in lines(row, column) {
                    let terms = block[in_block.clone()].iter().zip(&blend[in_block]);
                    for (sum, (value, weight)) in sums[on_wave].iter_mut().zip(terms) {
                        *sum += value * weight;
                    }
                }
            }
        }
        self.with_values(&sums).expect("the wave's size")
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
        self.redrawn(pixels, (width, self.height()), self.dpi())
            .expect("the shape is this image's")
    }
}
