//! A training print with its outline and its ridge period.

use std::collections::BTreeMap;

use num_complex::Complex32;

use crate::capture::survey::typical_contrast;
use crate::features::Flow;
use crate::geometry::STANDARD_DPI;
use crate::image::plane::Plane;
use crate::image::{COARSE_STEP, Image, Ridges};
use crate::synthetic::Finger;
use crate::verify::LabelledPrint;

/// Reference minutiae of this quality span the finger. With fewer the print is not used.
const LEAST_QUALITY: f32 = 0.5;
const LEAST_MINUTIAE: usize = 10;
/// The directions in which the minutiae's hull is measured.
const HULL_SIDES: usize = 16;
/// The finger surely reaches this many pixels past the hull, and this many where its ridges go on.
const SURE_MARGIN: f32 = 10.0;
const RIDGE_MARGIN: f32 = 70.0;
/// Ridges go on where they have this share of the print's contrast, and this coherence.
const RIDGE_CONTRAST: f32 = 0.4;
const RIDGE_COHERENCE: f32 = 0.45;
/// Under this share of the contrast there is surely nothing.
const BLANK_CONTRAST: f32 = 0.15;
/// One generated print is added for this many real ones, since users test with them.
const REAL_PER_GENERATED: usize = 16;

pub(super) struct Source {
    /// At 500 dpi.
    pub image: Image,
    /// On the coarse grid: 1 on the finger, 0 off it, and NaN where it is not known.
    pub inside: Plane,
    /// The ridge period in pixels: the median of the finger's impressions.
    pub period: f32,
}

/// Those of `prints` that show enough of a finger, and some generated ones.
pub(super) fn sources(prints: &[LabelledPrint]) -> Vec<Source> {
    let generated = Vec::from_iter((0..prints.len() / REAL_PER_GENERATED).map(|seed| {
        let print = Finger::new(seed as u64).print(seed as u64);
        LabelledPrint {
            image: print.image,
            finger: format!("generated {seed}"),
            reference: print.minutiae,
            candidates: Vec::new(),
        }
    }));
    // Two sensors may show one finger at different scales.
    let mut fingers: BTreeMap<_, Vec<Source>> = BTreeMap::new();
    for print in prints.iter().chain(&generated) {
        let group = fingers
            .entry((&print.finger, print.image.width()))
            .or_default();
        group.extend(Source::of(print));
    }
    let mut sources = Vec::new();
    for mut impressions in fingers.into_values() {
        impressions.sort_by(|a, b| a.period.total_cmp(&b.period));
        if let Some(period) = impressions
            .get(impressions.len() / 2)
            .map(|median| median.period)
        {
            sources.extend(
                impressions
                    .into_iter()
                    .map(|source| Source { period, ..source }),
            );
        }
    }
    sources
}

impl Source {
    fn of(print: &LabelledPrint) -> Option<Self> {
        let scale = STANDARD_DPI / print.image.dpi();
        let sure = print
            .reference
            .iter()
            .filter(|m| m.quality >= LEAST_QUALITY);
        let places = Vec::from_iter(sure.map(|m| Complex32::new(m.x, m.y) * scale));
        if places.len() < LEAST_MINUTIAE {
            return None;
        }
        let sides: [(Complex32, f32); HULL_SIDES] = std::array::from_fn(|side| {
            let inward = Complex32::cis(std::f32::consts::TAU * side as f32 / HULL_SIDES as f32);
            (
                inward,
                places
                    .iter()
                    .map(|at| (at * inward).re)
                    .fold(f32::MIN, f32::max),
            )
        });
        let image = print.image.rescaled(STANDARD_DPI).ok()?;
        let ridges = Ridges::new(&image);
        let (flow, contrast) = (Flow::new(&ridges), &ridges.contrast);
        let typical = typical_contrast(contrast.values.iter().copied());
        let mut inside = contrast.clone();
        for (index, value) in inside.values.iter_mut().enumerate() {
            let [x, y] = [index % contrast.width, index / contrast.width]
                .map(|at| (at as f32 + 0.5) * COARSE_STEP as f32);
            let past =
                |(inward, reach): &(Complex32, f32)| (Complex32::new(x, y) * inward).re - reach;
            let past_hull = sides.iter().map(past).fold(f32::MIN, f32::max);
            let has_ridges =
                *value > RIDGE_CONTRAST * typical && flow.coherence_at(x, y) > RIDGE_COHERENCE;
            *value = match past_hull < SURE_MARGIN || past_hull < RIDGE_MARGIN && has_ridges {
                true => 1.0,
                false if *value < BLANK_CONTRAST * typical => 0.0,
                false => f32::NAN,
            };
        }
        Some(Self {
            period: flow.period()?,
            image,
            inside,
        })
    }
}
