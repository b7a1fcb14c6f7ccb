//! From a probe's placements to one score for the whole finger.

use super::blocks::BLOCK;
use super::enrolment::Enrolment;
use super::mosaic::Mosaic;
use super::picture::Picture;
use super::probe::{Placement, Probe};
use crate::error::Result;
use crate::geometry::Pose;
use crate::image::plane::ramp;
use crate::matching::calibration::Calibration;
use crate::nn::{Perceptron, features, perceptron};
use crate::simd::vectorised;
use crate::stored::{Format, MAX_MODEL_BYTES, ModelFile, check_preprocessing, described};

const FORMAT: Format = Format {
    name: "touch score model",
    tag: *b"TSCR",
    version: 2,
    max_bytes: MAX_MODEL_BYTES,
};
/// Raised whenever a feature is measured differently. Adding one at the end does not raise it.
const FEATURES_VERSION: u16 = 1;
const MAX_HEADS: usize = 64;
/// The `probe_area` of touches of 80 by 64, 96 by 96 and 160 by 160 pixels. Strangers' logits have
/// another tail at each.
pub(crate) const SIZES: [f32; 3] = [3.6, 4.1, 5.2];
/// The judge is sure of a patch from this logit on.
const SURE_LOGIT: f32 = 2.0;
/// More touches of one place than this count no more.
const MAX_DEPTH: usize = 8;
/// Two minutiae are half the same at so many pixels apart, or so long a step between their headings.
const MINUTIA_PIXELS: f32 = 7.0;
const MINUTIA_TURN: f32 = 0.6;

features! {
    /// Of the best placement. Sums are taken as their roots, and areas as logarithms of blocks.
    pub(crate) struct TouchFeatures {
        /// The judge's strict logits: those for the match and against it, and what is sure of each.
        favourable => (0.2, -1.0),
        unfavourable => (0.2, -1.0),
        surely_favourable => (0.25, -0.5),
        surely_unfavourable => (0.25, -0.5),
        /// The same of its lenient logits.
        lenient_favourable => (0.2, -1.0),
        lenient_unfavourable => (0.2, -1.0),
        lenient_surely_favourable => (0.25, -0.5),
        lenient_surely_unfavourable => (0.25, -0.5),
        overlap => (1.0, -3.5),
        probe_area => (1.0, -4.0),
        finger_area => (1.0, -5.3),
        correlation => (4.0, -2.5),
        support => (1.0, -1.0),
        bending => (1.0, -1.0),
        strain => (1.0, -1.0),
        /// The qualities of the probe's minutiae that have a mate, and of either side's that have none.
        mated_minutiae => (1.0, -1.0),
        unmated_minutiae => (1.0, -1.0),
        wary_share => (2.0, -0.5),
        /// The evidence of the best placement on another mosaic, and of the next on the same.
        elsewhere => (0.25, 0.0),
        rival => (0.25, 0.0),
        /// See [`sensor_share`].
        sensor_share => (4.0, -0.5),
        /// The root of the blocks that are out of phase.
        opposed => (0.7, -0.7),
        /// The touches that show the middle of the probe.
        depth => (0.4, -1.0),
        /// The probe's mean coherence.
        clarity => (4.0, -2.4),
    }
}

impl TouchFeatures {
    /// None if the probe lies nowhere.
    pub fn of(probe: &Probe, finger: &Enrolment, placements: &[Placement]) -> Option<Self> {
        let (best, others) = placements
            .split_first()
            .filter(|(best, _)| !best.logits.is_empty())?;
        let over = |sign: f32, least: f32| {
            best.total(|logit| (sign * logit - least).max(0.0))
                .map(f32::sqrt)
        };
        let [favourable, unfavourable] = [over(1.0, 0.0), over(-1.0, 0.0)];
        let [surely_favourable, surely_unfavourable] =
            [over(1.0, SURE_LOGIT), over(-1.0, SURE_LOGIT)];
        let next = |is_same: bool| {
            let found = others
                .iter()
                .find(|other| (other.mosaic == best.mosaic) == is_same);
            found.map_or(0.0, |other| other.evidence().max(0.0).sqrt())
        };
        let (mosaic, coherence) = (
            &finger.mosaics[best.mosaic],
            &probe.picture().map.coherence.values,
        );
        let (mated, unmated) = minutiae(probe, mosaic, best);
        let opposed = best
            .fit
            .agreements
            .iter()
            .filter(|block| block.correlation < 0.0);
        Some(Self {
            favourable: favourable[0],
            unfavourable: unfavourable[0],
            surely_favourable: surely_favourable[0],
            surely_unfavourable: surely_unfavourable[0],
            lenient_favourable: favourable[1],
            lenient_unfavourable: unfavourable[1],
            lenient_surely_favourable: surely_favourable[1],
            lenient_surely_unfavourable: surely_unfavourable[1],
            overlap: best.fit.overlap().ln_1p(),
            probe_area: (probe.sheet.blocks.len() as f32).ln_1p(),
            finger_area: (finger.area() as f32 / (BLOCK * BLOCK)).ln_1p(),
            correlation: best.fit.correlation_over(0.0) / best.fit.overlap(),
            support: best.support.sqrt(),
            bending: best.fit.stress.bending.sqrt(),
            strain: best.fit.stress.strain.sqrt(),
            mated_minutiae: mated.sqrt(),
            unmated_minutiae: unmated.sqrt(),
            wary_share: best.wary_share,
            elsewhere: next(false),
            rival: next(true),
            sensor_share: sensor_share(probe, finger),
            opposed: opposed.map(|block| block.overlap).sum::<f32>().sqrt(),
            depth: mosaic.depth(best.fit.warp.middle()).min(MAX_DEPTH) as f32,
            clarity: coherence.iter().sum::<f32>() / coherence.len() as f32,
        })
    }
}

/// The median correlation of the probe with the enrolled touches, pixel for pixel of the sensor. It is
/// the share of a picture that is the sensor's own pattern, unless the finger was never moved.
fn sensor_share(probe: &Probe, finger: &Enrolment) -> f32 {
    let with = |enrolled: &Picture| {
        probe
            .sheet
            .correlation_at(&enrolled.map, probe.picture().origin - enrolled.origin)
    };
    let mut correlations = Vec::from_iter(finger.pictures().map(with));
    let middle = (correlations.len() - 1) / 2;
    *correlations
        .select_nth_unstable_by(middle, f32::total_cmp)
        .1
}

/// The summed qualities of the minutiae in the overlap that have a mate, and of those that have none.
fn minutiae(probe: &Probe, mosaic: &Mosaic, placement: &Placement) -> (f32, f32) {
    let warp = &placement.fit.warp;
    let own = Vec::from_iter(
        probe
            .picture()
            .minutiae
            .iter()
            .map(|(pose, quality)| (warp.carry_pose(pose), *quality)),
    );
    let enrolled = || mosaic.pieces.iter().flat_map(|piece| &piece.minutiae);
    let likeness = |a: &Pose, b: &Pose| {
        let apart = (a.at - b.at).norm_sqr() / MINUTIA_PIXELS.powi(2)
            + (a.heading - b.heading).norm_sqr() / MINUTIA_TURN.powi(2);
        (1.0 + apart * apart).recip()
    };
    let (mut mated, mut unmated) = (0.0, 0.0);
    for (pose, quality) in own.iter().filter(|(pose, _)| mosaic.depth(pose.at) > 0) {
        let mate = enrolled()
            .map(|(other, quality)| likeness(pose, other) * quality.sqrt())
            .fold(0.0, f32::max);
        (mated, unmated) = (mated + quality * mate, unmated + quality * (1.0 - mate));
    }
    let seen = Vec::from_iter(
        probe
            .sheet
            .blocks
            .iter()
            .map(|block| warp.carry(block.pose.at)),
    );
    for (pose, quality) in enrolled() {
        if seen
            .iter()
            .any(|at| (at - pose.at).norm_sqr() < (BLOCK * BLOCK) / 2.0)
        {
            let mate = own
                .iter()
                .map(|(other, _)| likeness(pose, other))
                .fold(0.0, f32::max);
            // Each piece that shows the place has its own sighting.
            unmated += quality * (1.0 - mate) / mosaic.depth(pose.at).max(1) as f32;
        }
    }
    (mated, unmated)
}

pub(crate) type Head = Perceptron<{ TouchFeatures::COUNT }>;

pub(crate) fn mean_logit(heads: &[Head], features: &TouchFeatures) -> f32 {
    let inputs = features.inputs();
    heads
        .iter()
        .map(|head| vectorised!(simd => head.run(simd, &inputs)))
        .sum::<f32>()
        / heads.len() as f32
}

/// The last stage of comparing a touch with a finger, and its calibration.
#[derive(Clone, Debug)]
pub struct TouchScores {
    /// The ids of the keypoint model and the judge that it was fitted to.
    pub(crate) fitted_to: [u32; 2],
    /// Fitted apart and averaged.
    pub(crate) heads: Vec<Head>,
    /// One for each of [`SIZES`].
    pub(crate) calibrations: [Calibration; SIZES.len()],
}

impl TouchScores {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ModelFile::open(FORMAT, bytes)?.read(&[], |description, weights| {
            check_preprocessing(description, FEATURES_VERSION)?;
            let heads = 0..description.count(1..=MAX_HEADS)?;
            Ok(Self {
                fitted_to: weights.value()?,
                heads: heads
                    .map(|_| Head::read(description, weights))
                    .collect::<Result<_>>()?,
                calibrations: [
                    Calibration::read(weights)?,
                    Calibration::read(weights)?,
                    Calibration::read(weights)?,
                ],
            })
        })
    }

    /// The model, versioned and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let description = described(|description| {
            description.value(FEATURES_VERSION);
            description.value(self.heads.len() as u32);
            self.heads
                .iter()
                .for_each(|head| perceptron::describe(head.inputs(), description));
        });
        ModelFile::write(FORMAT, &description, |weights| {
            weights.value(self.fitted_to);
            self.heads.iter().for_each(|head| head.write(weights));
            self.calibrations
                .iter()
                .for_each(|calibration| calibration.write(weights));
        })
    }

    /// Names the model.
    pub fn id(&self) -> u32 {
        ModelFile::id_of(FORMAT, &self.to_bytes(), &[])
    }

    pub(crate) fn score(&self, features: &TouchFeatures) -> f32 {
        let logit = mean_logit(&self.heads, features);
        let [small, usual, large] = self
            .calibrations
            .each_ref()
            .map(|calibration| calibration.judged_score(logit));
        let [to_usual, to_large] =
            [0, 1].map(|size| ramp((SIZES[size], SIZES[size + 1]), features.probe_area));
        small + to_usual * (usual - small) + to_large * (large - usual)
    }
}
