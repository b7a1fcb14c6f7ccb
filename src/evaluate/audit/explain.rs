//! What is left of a processed image once a geometry and a tone curve have explained all they can.

use super::tone::tone_curve;
use crate::image::Image;
use crate::image::taps::catmull_rom;

/// Rounding, in the processing and here, accounts for this many grey levels.
const ROUNDING: u8 = 1;

pub(super) struct Explanation {
    /// The raw image under the geometry and the curve; the processed one where there is no raw.
    pub expected: Vec<u8>,
    /// The grey levels by which each pixel lies outside what they allow.
    pub excess: Vec<u8>,
    pub tone_curve: [u8; 256],
    /// How many processed pixels lie within the raw image.
    pub covered: usize,
}

/// The raw grey at a point: by cubic interpolation, and the least and the most that any other
/// interpolation might give.
type Sample = [u8; 3];

impl Explanation {
    /// `to_raw` maps pixels of `processed` to those of `raw`, which has the same resolution.
    pub fn new(
        raw: &Image,
        processed: &Image,
        to_raw: impl Fn(f32, f32) -> (f32, f32),
        negative: bool,
    ) -> Self {
        let (greys, width) = (processed.pixels(), processed.width());
        let mut samples: Vec<Option<Sample>> = Vec::with_capacity(greys.len());
        for y in 0..processed.height() {
            samples.extend((0..width).map(|x| sample(raw, to_raw(x as f32, y as f32))));
        }
        let pairs = samples
            .iter()
            .zip(greys)
            .filter_map(|(sample, &grey)| Some((sample.as_ref()?[0], grey)));
        let tone_curve = tone_curve(pairs, negative);
        let explain = |(sample, &grey): (&Option<Sample>, &u8)| {
            let toned = |raw: u8| tone_curve[usize::from(raw)];
            let [expected, a, b] = sample.map_or([grey; 3], |[value, least, most]| {
                [toned(value), toned(least), toned(most)]
            });
            let excess = grey.abs_diff(grey.clamp(a.min(b), a.max(b)));
            (expected, excess.saturating_sub(ROUNDING))
        };
        let (expected, excess) = samples.iter().zip(greys).map(explain).unzip();
        Self {
            expected,
            excess,
            tone_curve,
            covered: samples.iter().flatten().count(),
        }
    }

    /// The sum of the differences between the expected image and `processed`.
    pub fn misfit(&self, processed: &Image) -> u64 {
        let pairs = self.expected.iter().zip(processed.pixels());
        pairs.map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
    }
}

fn sample(raw: &Image, (x, y): (f32, f32)) -> Option<Sample> {
    let (width, height) = (raw.width(), raw.height());
    let (left, top) = (x as u32, y as u32);
    let is_whole = (left as f32 == x, top as f32 == y);
    // Between the outermost pixels, interpolation mixes in whatever was taken to lie beyond them.
    let inside = |at: f32, is_whole: bool, length: usize| {
        let margin = if is_whole { 0.0 } else { 1.0 };
        (margin..=(length - 1) as f32 - margin).contains(&at)
    };
    if !inside(x, is_whole.0, width) || !inside(y, is_whole.1, height) {
        return None;
    }
    if is_whole == (true, true) {
        return Some([raw.pixels()[top as usize * width + left as usize]; 3]);
    }
    let tap = |at: f32, place: u32, length: usize| {
        let weight = catmull_rom((at - place as f32 + 1.0).abs());
        ((place.saturating_sub(1) as usize).min(length - 1), weight)
    };
    let columns: [_; 4] = std::array::from_fn(|k| tap(x, left + k as u32, width));
    let (mut sum, mut least, mut most) = (0.5, u8::MAX, u8::MIN);
    for k in 0..4 {
        let (row, down) = tap(y, top + k, height);
        let row = &raw.pixels()[row * width..][..width];
        for &(column, across) in &columns {
            let grey = row[column];
            sum += down * across * f32::from(grey);
            // Only the pixels next to the point have positive weights.
            if down > 0.0 && across > 0.0 {
                (least, most) = (least.min(grey), most.max(grey));
            }
        }
    }
    let value = sum as u8;
    Some([value, least.min(value), most.max(value)])
}
