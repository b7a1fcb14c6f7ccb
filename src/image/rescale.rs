//! Resampling to another resolution.

use super::Image;
use super::plane::{Across, BAND_ROWS, filter_rows};
use super::taps::Taps;
use crate::error::Result;
use crate::simd::vectorised;

impl Image {
    /// The same print at `dpi`, by cubic interpolation about the image's centre.
    pub fn rescaled(&self, dpi: f32) -> Result<Self> {
        let (width, height) = self.size_between(self.dpi(), dpi);
        Self::check_shape(width, height, dpi)?;
        self.redrawn(
            self.resampled((width, height), [self.dpi() / dpi; 2]),
            (width, height),
            dpi,
        )
    }

    pub(super) fn size_between(&self, from_dpi: f32, to_dpi: f32) -> (usize, usize) {
        let scaled = |length: usize| ((length as f32 * to_dpi / from_dpi).round() as usize).max(1);
        (scaled(self.width()), scaled(self.height()))
    }

    /// The pixels of a grid whose samples lie `steps` of this image's apart, across and down.
    pub(crate) fn resampled(&self, (width, height): (usize, usize), steps: [f32; 2]) -> Vec<u8> {
        let across = Taps::cubic(self.width(), width, steps[0]);
        let down = Taps::cubic(self.height(), height, steps[1]);
        let mut pixels = vec![0; width * height];
        let mut across = Across::new(&across);
        let [mut band, mut resampled] = [self.width(), width].map(|row| vec![0.0; row * BAND_ROWS]);
        for (index, out) in pixels.chunks_mut(width * BAND_ROWS).enumerate() {
            let taps = (&down, index * BAND_ROWS);
            filter_rows(self.pixels(), self.width(), f32::from, taps, &mut band);
            across.filter(&band, self.width(), &mut resampled);
            vectorised!(simd => crate::simd::bytes::round_all(simd, &resampled, out));
        }
        pixels
    }
}
