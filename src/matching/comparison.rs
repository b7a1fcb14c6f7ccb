//! The built-in matcher as users call it.

use std::cmp::Ordering;

use num_complex::Complex32;

use super::matcher::{Matcher, Similarity};
use super::scorer::{Basis, Scorer};
use super::side::Side;
use super::stages;
use super::template::Template;
use crate::error::Result;
use crate::minutia::{Angle, Minutia};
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
    /// Where the first print's origin lies in the second, in the second's pixels. A point `p` goes
    /// to `rotation.turn(p) × second dpi / first dpi + shift`.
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

impl Template {
    /// Compares two prints. Swapping them gives the same score and pairs, and the opposite motion.
    ///
    /// Texture is used if both templates have it. The only failure is then
    /// [`Error::ModelMismatch`](crate::Error::ModelMismatch), for a stored template whose texture is
    /// from another model than this build's; see [`without_texture`](Self::without_texture).
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        let mut pairs = Vec::new();
        let score = self.run_stages(other, Some(&mut pairs))?;
        pairs.sort_unstable();
        let (rotation, shift) = fit_motion(self, other, &pairs);
        Ok(Comparison {
            score,
            rotation,
            shift,
            pairs,
            basis: self.basis_with(other),
        })
    }

    /// The score of [`compare`](Self::compare) alone, which is quicker.
    pub fn score(&self, other: &Self) -> Result<f32> {
        self.run_stages(other, None)
    }

    fn run_stages(&self, other: &Self, mut pairs: Option<&mut Vec<(usize, usize)>>) -> Result<f32> {
        let basis = self.basis_with(other);
        let mut sides = [self.side(basis)?, other.side(basis)?];
        let is_swapped = order(sides) == Ordering::Greater;
        if is_swapped {
            sides.reverse();
        }
        let scorer = Scorer::embedded(basis);
        let score = vectorised!(simd => stages::run(simd, scorer, sides, pairs.as_deref_mut()));
        for pair in pairs.into_iter().flatten().filter(|_| is_swapped) {
            *pair = (pair.1, pair.0);
        }
        Ok(score)
    }
}

/// The stages treat their two sides differently, so the smaller always goes first. Ties are broken
/// by all that the stages read, first by what does not change when a print is turned.
fn order([a, b]: [&Side; 2]) -> Ordering {
    fn places(side: &Side) -> impl Iterator<Item = u32> {
        let points = side.points.list.iter();
        points
            .flat_map(|p| [p.weight, p.at.re, p.at.im, p.heading.re, p.heading.im])
            .map(f32::to_bits)
    }
    (a.points.len().cmp(&b.points.len()))
        .then(a.points.real.total_cmp(&b.points.real))
        .then_with(|| places(a).cmp(places(b)))
        .then_with(|| a.descriptors.iter().cmp(b.descriptors.iter()))
}

/// The rigid motion with the least squared error over `pairs`.
fn fit_motion(a: &Template, b: &Template, pairs: &[(usize, usize)]) -> (Angle, (f32, f32)) {
    /// Directions count like steps of this many pixels, which settles a lone pair.
    const LEVER: f32 = 10.0;
    let scale = b.dpi / a.dpi;
    let at = |m: &Minutia| Complex32::new(m.x, m.y);
    let ends = || pairs.iter().map(|&(i, j)| (&a.minutiae[i], &b.minutiae[j]));
    let count = pairs.len().max(1) as f32;
    let from = ends().map(|(p, _)| at(p)).sum::<Complex32>() / count;
    let to = ends().map(|(_, q)| at(q)).sum::<Complex32>() / count;
    let vote = |(p, q): (&Minutia, &Minutia)| {
        let (right, down) = (q.direction - p.direction).step();
        (at(q) - to) * (at(p) - from).conj() + Complex32::new(right, down) * LEVER.powi(2)
    };
    let turn: Complex32 = ends().map(vote).sum();
    let rotation = Angle::of_step(turn.re, turn.im);
    let (x, y) = rotation.turn(from.re * scale, from.im * scale);
    (rotation, (to.re - x, to.im - y))
}

/// The built-in matcher, for whatever takes any [`Matcher`], such as match-twist-match.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuiltinMatcher;

impl Matcher<Template> for BuiltinMatcher {
    fn similarity(&self, probe: &Template, reference: &Template) -> Result<Similarity> {
        let comparison = probe.compare(reference)?;
        Ok(Similarity {
            score: comparison.score,
            rotation: Some(comparison.rotation),
        })
    }
}
