//! The outcome of comparing two templates.

use std::cmp::Ordering;

use num_complex::Complex32;

use super::matcher::Similarity;
use super::points::place;
use super::score_model::{Basis, ScoreModel};
use super::side::Side;
use super::stages::{self, Trace};
use super::template::Template;
use crate::geometry::{Angle, Minutia, Pose, RigidMotion, STANDARD_DPI};
use crate::simd::vectorised;

/// The outcome of [`Template::compare`].
///
/// The motion and the pairs are the best that were found, and mean something only for a match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// -10 log10 of the rate at which different fingers score as high: 40 is 1 in 10,000.
    pub score: f32,
    /// The turn that brings the first print onto the second.
    pub rotation: Angle,
    /// The second print's pixels for each of the first's. It is the ratio of their stated
    /// resolutions, unless the prints agree better at the scale of their ridges.
    pub scale: f32,
    /// Where the first print's origin lies in the second, in the second's pixels. A point `p` goes
    /// to `rotation.turn(p) × scale + shift`.
    pub shift: (f32, f32),
    /// The minutiae taken for the same, as indices into each template's
    /// [`minutiae`](Template::minutiae), in the order of the first.
    pub pairs: Vec<(usize, usize)>,
    /// What the templates were compared by.
    pub basis: Basis,
}

impl Comparison {
    /// Whether the prints match, if different fingers may do so at `false_match_rate` (such as 1e-4).
    pub fn is_match(&self, false_match_rate: f64) -> bool {
        self.score >= score_for_rate(false_match_rate)
    }

    /// The rate at which different fingers score at least as high.
    pub fn false_match_rate(&self) -> f64 {
        10f64.powf(f64::from(self.score) / -10.0)
    }
}

impl From<Comparison> for Similarity {
    fn from(comparison: Comparison) -> Self {
        Self {
            score: comparison.score,
            rotation: Some(comparison.rotation),
        }
    }
}

/// The score that different fingers reach at `false_match_rate`.
///
/// No score reaches that of a rate that is not above 0 and at most 1, so a threshold that is
/// passed by mistake, such as 40, matches nothing.
pub fn score_for_rate(false_match_rate: f64) -> f32 {
    if false_match_rate > 0.0 && false_match_rate <= 1.0 {
        (-10.0 * false_match_rate.log10()) as f32
    } else {
        f32::INFINITY
    }
}

impl Comparison {
    /// Of two templates, whose `sides` are of the kind that `model` scores.
    pub(crate) fn of([a, b]: [&Template; 2], sides: [&Side; 2], model: &ScoreModel) -> Self {
        let mut trace = Trace::default();
        let score = score(sides, model, Some(&mut trace));
        let Trace {
            mut pairs,
            is_rescaled,
        } = trace;
        pairs.sort_unstable();
        let scale = is_rescaled
            .then(|| fit_scale(a, b, &pairs))
            .flatten()
            .unwrap_or(b.dpi / a.dpi);
        let motion = fit_motion(a, b, &pairs, scale);
        Self {
            score,
            rotation: motion.rotation(),
            scale,
            shift: (motion.shift().re, motion.shift().im),
            pairs,
            basis: model.basis,
        }
    }
}

/// The score of two sides in either order, and its `trace` if asked.
pub(crate) fn score(
    mut sides: [&Side; 2],
    model: &ScoreModel,
    mut trace: Option<&mut Trace>,
) -> f32 {
    let is_swapped = order(sides) == Ordering::Greater;
    if is_swapped {
        sides.reverse();
    }
    let score = vectorised!(simd => stages::run(simd, model, sides, trace.as_deref_mut()));
    for pair in trace
        .into_iter()
        .flat_map(|trace| &mut trace.pairs)
        .filter(|_| is_swapped)
    {
        *pair = (pair.1, pair.0);
    }
    score
}

/// The stages treat their two sides differently, so the smaller always goes first. Ties are broken
/// by all that the stages read, first by what does not change when a print is turned.
fn order([a, b]: [&Side; 2]) -> Ordering {
    fn places(side: &Side) -> impl Iterator<Item = u32> {
        let points = side.points.list.iter();
        points
            .flat_map(|p| {
                [
                    p.weight,
                    p.pose.at.re,
                    p.pose.at.im,
                    p.pose.heading.re,
                    p.pose.heading.im,
                ]
            })
            .map(f32::to_bits)
    }
    let scale = |side: &Side| {
        side.scale
            .map(|scale| [scale.coarseness, scale.zoom].map(f32::to_bits))
    };
    (a.points.len().cmp(&b.points.len()))
        .then(a.points.real.total_cmp(&b.points.real))
        .then_with(|| places(a).cmp(places(b)))
        .then_with(|| a.descriptors.iter().cmp(b.descriptors.iter()))
        .then_with(|| scale(a).cmp(&scale(b)))
}

/// How much wider the paired minutiae are spread in `b` than in `a`, if they are spread at all.
fn fit_scale(a: &Template, b: &Template, pairs: &[(usize, usize)]) -> Option<f32> {
    let spread = |minutiae: Vec<Minutia>| {
        place(&minutiae, STANDARD_DPI)
            .iter()
            .map(|p| p.pose.at.norm_sqr())
            .sum::<f32>()
    };
    let (from, to) = pairs
        .iter()
        .map(|&(i, j)| (a.minutiae[i], b.minutiae[j]))
        .unzip();
    Some((spread(to) / spread(from)).sqrt()).filter(|scale| scale.is_normal())
}

/// The rigid motion with the least squared error over `pairs`, in the pixels of `b`.
fn fit_motion(a: &Template, b: &Template, pairs: &[(usize, usize)], scale: f32) -> RigidMotion {
    /// Directions count like steps of this many pixels, which settles a lone pair.
    const LEVER: f32 = 10.0;
    let ends = |&(i, j): &(usize, usize)| {
        let from = Pose::of(&a.minutiae[i], Complex32::ZERO, scale);
        ([from, Pose::of(&b.minutiae[j], Complex32::ZERO, 1.0)], 1.0)
    };
    RigidMotion::fitted(
        Vec::from_iter(pairs.iter().map(ends)).iter().copied(),
        LEVER,
    )
}
