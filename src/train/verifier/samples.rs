//! The training samples of the convolutional verifier: degraded prints, and places on them.

use fastrand::Rng;

use crate::features::Flow;
use crate::geometry::{Angle, Kind, Minutia, Tolerance};
use crate::image::{Grid, Ridges, STANDARD_DPI};
use crate::nn::logistic;
use crate::train::augment::{bell, between};
use crate::verify::LabelledPrint;
use crate::verify::conv::{OUTPUTS, SHIFT_UNIT, TURN_UNIT, output};
use crate::verify::labels::{SURE_QUALITY, label, nearest_within_tolerance};

/// The share of prints that are left as they are, and of patches that are seen as negatives.
const CLEAN_SHARE: f32 = 0.35;
const NEGATIVE_SHARE: f32 = 0.12;
/// The share of prints that are replaced by noise, which has whorls and forks but no minutiae.
const NOISE_SHARE: f32 = 0.02;
/// A minutia closer than this to a cut, in pixels, is lost with it.
const CUT_MARGIN: f32 = 6.0;
/// The labeller's confidence that counts as a probability of 0; `SURE_QUALITY` and a little is 1.
const DOUBTFUL_QUALITY: f32 = 0.1;
/// The teachers' share in a target. Their mean is less noisy than the reference.
const TAUGHT_SHARE: f32 = 0.6;

/// A candidate is moved to a true minutia this far away, even if that makes it a false one.
const REACH: Tolerance = Tolerance::new(22.0, 60.0);

fn probability(reference: &Minutia) -> f32 {
    ((reference.quality - DOUBTFUL_QUALITY) / SURE_QUALITY).clamp(0.0, 1.0)
}

/// What the network should say of a patch. `None` where the reference does not tell.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    pub genuine: Option<f32>,
    /// The probability of a true minutia within reach, which a false candidate may have too.
    pub reachable: f32,
    /// The shift along, the shift across and the turn, in the network's units.
    pub correction: Option<[f32; 3]>,
    pub ending: Option<f32>,
}

impl Target {
    /// Moves it toward the teachers' `outputs`, which also say what the reference does not.
    pub fn soften(&mut self, outputs: &[f32; OUTPUTS]) {
        let mixed = |own: f32, taught: f32| own + TAUGHT_SHARE * (taught - own);
        let [genuine, reachable, ending] =
            [output::GENUINE, output::REACHABLE, output::ENDING].map(|i| logistic(outputs[i]));
        *self = Self {
            genuine: Some(self.genuine.map_or(genuine, |own| mixed(own, genuine))),
            reachable: mixed(self.reachable, reachable),
            correction: (self.correction)
                .map(|own| std::array::from_fn(|i| mixed(own[i], outputs[output::ALONG + i]))),
            ending: self.ending.map(|own| mixed(own, ending)),
        };
    }
}

/// One degraded copy of a labelled print.
pub(super) struct Scene<'a> {
    ridges: Ridges,
    reference: Vec<Minutia>,
    candidates: &'a [Minutia],
    zeros: Vec<Minutia>,
}

impl<'a> Scene<'a> {
    pub fn new(print: &'a LabelledPrint, rng: &mut Rng) -> Self {
        let mut reference = print.reference.clone();
        let ridges = if rng.f32() < NOISE_SHARE {
            reference.clear();
            Ridges::new(&print.image.noise_like(rng))
        } else if rng.f32() < CLEAN_SHARE {
            Ridges::new(&print.image)
        } else {
            let (image, cut) = print.image.degraded(between(rng, 0.3, 1.0), rng);
            reference.retain(|m| cut.is_none_or(|cut| cut.depth(m.x, m.y) > CUT_MARGIN));
            Ridges::new(&image)
        };
        let zeros = Flow::new(&ridges).zeros();
        Self {
            ridges,
            reference,
            candidates: &print.candidates,
            zeros,
        }
    }

    /// Writes a random patch and returns its target.
    pub fn sample(&self, grid: &Grid, rng: &mut Rng, patch: &mut [f32]) -> Target {
        let place = self.place(rng);
        // Other ridge periods, stretched skin, the other hand.
        let scale = (0.09 * bell(rng)).exp();
        let handedness = if rng.bool() { 1.0 } else { -1.0 };
        let (along, across) = (
            scale * (0.04 * bell(rng)).exp(),
            handedness * scale * (0.04 * bell(rng)).exp(),
        );
        self.ridges.sample(
            grid,
            &self.ridges.frame(&place).scaled(along, across),
            patch,
        );
        let is_negative = rng.f32() < NEGATIVE_SHARE;
        let gain = between(rng, 0.85, 1.15) * if is_negative { -1.0 } else { 1.0 };
        patch.iter_mut().for_each(|value| *value *= gain);

        let dpi = self.ridges.dpi();
        let tolerated =
            |least_quality| nearest_within_tolerance(&place, &self.reference, dpi, least_quality);
        let genuine = match tolerated(SURE_QUALITY).or(tolerated(0.0)) {
            Some(truth) => Some(probability(truth)),
            None => label(&place, &self.reference, dpi).map(f32::from),
        };
        let nearest = || Some(REACH.nearest(&place, &self.reference, dpi)?.1);
        let Some(truth) = tolerated(0.0).or_else(nearest) else {
            return Target {
                genuine,
                ..Target::default()
            };
        };
        let (from, to) = (
            self.ridges.to_wave(place.x, place.y),
            self.ridges.to_wave(truth.x, truth.y),
        );
        let (u, v) = (-place.direction).turn(to.0 - from.0, to.1 - from.1);
        let turn = (truth.direction - place.direction).signed_radians() * along / across;
        Target {
            genuine,
            reachable: probability(truth),
            correction: Some([
                u / along / SHIFT_UNIT,
                v / across / SHIFT_UNIT,
                turn / TURN_UNIT,
            ]),
            ending: (truth.kind != Kind::Unknown)
                .then_some(f32::from((truth.kind == Kind::Ending) != is_negative)),
        }
    }

    /// A place such as some extractor might propose.
    fn place(&self, rng: &mut Rng) -> Minutia {
        // Each source's candidates, and how far to jitter them, in pixels and degrees.
        let (source, pixels, degrees): (&[Minutia], f32, f32) = match rng.u32(..100) {
            0..38 => (self.candidates, 1.0, 4.0),
            38..66 => (&self.zeros, 1.0, 4.0),
            66..78 => (&self.reference, 2.5, 8.0),
            78..88 => (&self.reference, 7.0, 14.0),
            88..96 => (self.candidates, 14.0, 25.0),
            _ => (&[], 0.0, 0.0),
        };
        let Some(near) = rng.choice(source) else {
            let (width, height) = self.ridges.image_size();
            let direction = Angle::from_degrees(360.0 * rng.f32());
            return Minutia::new(
                rng.f32() * width as f32,
                rng.f32() * height as f32,
                direction,
            );
        };
        let pixels = pixels * self.ridges.dpi() / STANDARD_DPI;
        let reversal = if rng.f32() < 0.04 { 180.0 } else { 0.0 };
        let direction = near.direction + Angle::from_degrees(reversal + degrees * bell(rng));
        Minutia::new(
            near.x + pixels * bell(rng),
            near.y + pixels * bell(rng),
            direction,
        )
    }
}
