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
        let sample_at =
            |index: usize| sample(raw, to_raw((index % width) as f32, (index / width) as f32));
        let samples: Vec<Option<Sample>> = (0..greys.len()).map(sample_at).collect();
        let pairs = samples
            .iter()
            .zip(greys)
            .filter_map(|(sample, &grey)| Some((sample.as_ref()?[0], grey)));
        let tone_curve = tone_curve(pairs, negative);
        let explain = |(sample, &grey): (&Option<Sample>, &u8)| {
            let [expected, a, b] = sample.map_or([grey; 3], |raws| {
                raws.map(|raw| tone_curve[usize::from(raw)])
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
    // Between the outermost pixels, interpolation mixes in whatever was taken to lie beyond them.
    let inside = |at: f32, length: usize| {
        let margin = if at.fract() == 0.0 { 0.0 } else { 1.0 };
        (margin..=(length - 1) as f32 - margin).contains(&at)
    };
    if !inside(x, width) || !inside(y, height) {
        return None;
    }
    let taps = |at: f32, length: usize| {
        let tap = |k: usize| {
            let weight = catmull_rom((at - (at as usize + k) as f32 + 1.0).abs());
            ((at as usize + k).saturating_sub(1).min(length - 1), weight)
        };
        [0, 1, 2, 3].map(tap)
    };
    let (columns, rows) = (taps(x, width), taps(y, height));
    let (mut sum, mut least, mut most) = (0.5, u8::MAX, u8::MIN);
    for (row, down) in rows {
        for (column, across) in columns {
            let grey = raw.pixels()[row * width + column];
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
