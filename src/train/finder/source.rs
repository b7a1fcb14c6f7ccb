//! A training print with its outline and its ridge period.

use std::collections::BTreeMap;

use num_complex::Complex32;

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
/// Ridges go on where they have this share of the print's median contrast, and flow this steadily.
/// What is stronger and less steady is printed or written.
const RIDGE_CONTRASTS: std::ops::Range<f32> = 0.4..1.7;
const STEADY_RIDGES: f32 = 0.5;
/// This far past the hull, what flows less steadily than this is no finger.
const FAR_MARGIN: f32 = 35.0;
const UNSTEADY: f32 = 0.3;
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
        let place = |index: usize| {
            let [x, y] = [index % contrast.width, index / contrast.width]
                .map(|at| (at as f32 + 0.5) * COARSE_STEP as f32);
            Complex32::new(x, y)
        };
        let past_hull = Vec::from_iter((0..contrast.values.len()).map(|index| {
            sides
                .iter()
                .map(|(inward, reach)| (place(index) * inward).re - reach)
                .fold(f32::MIN, f32::max)
        }));
        let mut within = Vec::from_iter(
            contrast
                .values
                .iter()
                .zip(&past_hull)
                .filter(|cell| *cell.1 < 0.0)
                .map(|cell| *cell.0),
        );
        within.sort_unstable_by(f32::total_cmp);
        let (median, steadiness) = (*within.get(within.len() / 2)?, flow.steadiness());
        let mut inside = contrast.clone();
        for ((index, value), past_hull) in inside.values.iter_mut().enumerate().zip(past_hull) {
            let (x, y) = flow.wave_to_coarse(place(index).re, place(index).im);
            let (share, steadiness) = (*value / median, steadiness.between(x, y));
            let has_ridges = RIDGE_CONTRASTS.contains(&share) && steadiness > STEADY_RIDGES;
            let is_print = share > RIDGE_CONTRASTS.end && steadiness < STEADY_RIDGES;
            *value = match past_hull {
                ..SURE_MARGIN if is_print => f32::NAN,
                ..SURE_MARGIN => 1.0,
                ..RIDGE_MARGIN if has_ridges => 1.0,
                _ if share < BLANK_CONTRAST || is_print => 0.0,
                FAR_MARGIN.. if steadiness < UNSTEADY => 0.0,
                _ => f32::NAN,
            };
        }
        Some(Self {
            period: flow.period()?,
            image,
            inside,
        })
    }
}
