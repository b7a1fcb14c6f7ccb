//! The training fingers, with each impression bent onto the others.

use std::collections::BTreeMap;

use fastrand::Rng;
use num_complex::Complex32;

use crate::dataset::Set;
use crate::error::{Error, Result};
use crate::geometry::{Minutia, Pose, STANDARD_DPI};
use crate::image::{Image, Ridges};
use crate::matching::Template;
use crate::synthetic;
use crate::touch::refine::{Fit, Sheet};
use crate::touch::ridge_map::RidgeMap;
use crate::touch::warp::Warp;
use crate::train::teachers::labeller;
use crate::verify::LabelledPrint;

/// Impressions that the labeller scores below this are too doubtful to learn from.
const LEAST_SCORE: f32 = 30.0;
/// Two impressions surely lie ridge on ridge where the blocks within so many pixels have this
/// mean correlation.
const SURE_REACH: f32 = 26.0;
const SURE_CORRELATION: f32 = 0.55;
/// A sensor is drawn by its number of fingers to this power, so that a small one is not drowned out.
const SENSOR_POWER: f32 = 0.35;
const GENERATED_FINGERS: u64 = 24;

pub(super) struct Impression {
    /// At 500 dpi.
    pub image: Image,
    /// Points all over its ridges.
    pub skin: Vec<Complex32>,
}

/// How one impression lies on a later one.
pub(super) struct Overlay {
    pub between: [usize; 2],
    pub warp: Warp,
    /// Points of the first where the warp can be trusted to a fraction of a ridge.
    pub sure: Vec<Complex32>,
}

pub(super) struct Finger {
    pub impressions: Vec<Impression>,
    /// At least one.
    pub overlays: Vec<Overlay>,
}

/// The fingers of each sensor: two or more.
pub(crate) struct Population {
    pub(super) sensors: Vec<Vec<Finger>>,
    /// How many of those are real.
    pub(super) real: usize,
}

impl Population {
    /// Of the fingers that `is_wanted` takes by name.
    pub fn new(sets: &[Set], is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let mut sensors = Vec::new();
        for set in sets {
            let mut named = BTreeMap::<_, Vec<_>>::new();
            for print in set.prints.iter().filter(|print| is_wanted(&print.finger)) {
                named.entry(&print.finger).or_default().push(print);
            }
            let mut fingers = named
                .values()
                .map(|prints| Finger::new(prints))
                .collect::<Result<Vec<_>>>()?;
            fingers.retain(|finger| !finger.overlays.is_empty());
            sensors.extend(Some(fingers).filter(|fingers| fingers.len() > 1));
        }
        if sensors.is_empty() {
            let reason =
                "two fingers from one sensor are needed, each with two impressions that match";
            return Err(Error::InsufficientData(reason.into()));
        }
        Ok(Self {
            real: sensors.len(),
            sensors,
        })
    }

    /// With one more sensor, of generated fingers. Their ridges are smooth and alike, and so teach
    /// that agreeing on those is no evidence.
    pub fn with_generated(mut self) -> Result<Self> {
        let finger = |seed: u64| {
            let finger = synthetic::Finger::new(seed);
            let prints = [0, 1, 2, 3]
                .map(|index| finger.print(index))
                .map(|print| LabelledPrint {
                    image: print.image,
                    finger: seed.to_string(),
                    reference: print.minutiae,
                    candidates: Vec::new(),
                });
            Finger::new(&prints.each_ref())
        };
        let mut fingers = (0..GENERATED_FINGERS)
            .map(finger)
            .collect::<Result<Vec<_>>>()?;
        fingers.retain(|finger| !finger.overlays.is_empty());
        self.sensors.push(fingers);
        Ok(self)
    }

    /// The place of one of the sensors.
    pub(super) fn any_sensor(&self, rng: &mut Rng) -> usize {
        let weights = self
            .sensors
            .iter()
            .map(|fingers| (fingers.len() as f32).powf(SENSOR_POWER));
        let mut left = rng.f32() * weights.clone().sum::<f32>();
        let passed = weights.take_while(|weight| {
            left -= weight;
            left > 0.0
        });
        passed.count().min(self.sensors.len() - 1)
    }
}

impl Finger {
    fn new(prints: &[&LabelledPrint]) -> Result<Self> {
        let (mut impressions, mut known, mut overlays) = (Vec::new(), Vec::new(), Vec::new());
        for print in prints {
            let ridges = Ridges::new(&print.image);
            let on_wave = |minutia: &Minutia| {
                let (x, y) = ridges.to_wave(minutia.x, minutia.y);
                Minutia { x, y, ..*minutia }
            };
            let Ok(template) = labeller().template_from_minutiae(
                &Vec::from_iter(print.reference.iter().map(on_wave)),
                STANDARD_DPI,
            ) else {
                continue;
            };
            let image = match ridges.step() {
                1.0 => print.image.clone().with_dpi(STANDARD_DPI)?,
                _ => print.image.rescaled(STANDARD_DPI)?,
            };
            let map = RidgeMap::new(ridges.wave);
            for (earlier, (first, sheet)) in known.iter().enumerate() {
                let overlay = overlay((first, sheet), (&template, &map));
                overlays.extend(overlay.map(|(warp, sure)| Overlay {
                    between: [earlier, known.len()],
                    warp,
                    sure,
                }));
            }
            let sheet = Sheet::new(&map);
            let is_inside = |at: &Complex32| {
                let near = |minutia: &Minutia| {
                    (Complex32::new(minutia.x, minutia.y) - at).norm_sqr() < 50f32.powi(2)
                };
                template.minutiae().iter().any(near)
            };
            let skin = sheet
                .blocks
                .iter()
                .filter(|block| block.fullness() == 1.0)
                .map(|block| block.pose.at);
            impressions.push(Impression {
                image,
                skin: skin.filter(is_inside).collect(),
            });
            known.push((template, sheet));
        }
        Ok(Self {
            impressions,
            overlays,
        })
    }

    /// Where the point `at` of one impression lies on another, if that is known.
    pub fn carry(&self, at: Complex32, [from, to]: [usize; 2]) -> Option<Complex32> {
        let overlay = |between| {
            self.overlays
                .iter()
                .find(|overlay| overlay.between == between)
        };
        match from.cmp(&to) {
            std::cmp::Ordering::Equal => Some(at),
            std::cmp::Ordering::Less => Some(overlay([from, to])?.warp.carry(at)),
            std::cmp::Ordering::Greater => Some(overlay([to, from])?.warp.back(at)),
        }
    }
}

/// The warp from one print to the other, starting from their paired minutiae, and where it is sure.
fn overlay(
    (first, sheet): (&Template, &Sheet),
    (second, map): (&Template, &RidgeMap),
) -> Option<(Warp, Vec<Complex32>)> {
    let comparison = labeller().compare(first, second);
    if comparison.score < LEAST_SCORE {
        return None;
    }
    let link = |&(i, j): &(usize, usize)| {
        (
            [&first.minutiae()[i], &second.minutiae()[j]]
                .map(|end| Pose::of(end, Complex32::ZERO, 1.0)),
            1.0,
        )
    };
    let Fit {
        warp, agreements, ..
    } = sheet.fit(map, &Vec::from_iter(comparison.pairs.iter().map(link)));
    let blocks = sheet
        .blocks
        .iter()
        .zip(agreements)
        .filter(|(_, agreement)| agreement.overlap > 0.5);
    let blocks =
        Vec::from_iter(blocks.map(|(block, agreement)| (block.pose.at, agreement.correlation)));
    let is_sure = |at: &Complex32| {
        // The blocks lie row by row.
        let first = blocks.partition_point(|block| block.0.im < at.im - SURE_REACH);
        let rows = blocks[first..]
            .iter()
            .take_while(|block| block.0.im < at.im + SURE_REACH);
        let near = rows.filter(|block| (block.0 - at).norm_sqr() < SURE_REACH * SURE_REACH);
        near.map(|block| block.1 - SURE_CORRELATION).sum::<f32>() > 0.5
    };
    let sure = Vec::from_iter(blocks.iter().map(|block| block.0).filter(is_sure));
    (!sure.is_empty()).then_some((warp, sure))
}

/// One of `items`, of which there is at least one.
pub(super) fn any<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[rng.usize(..items.len())]
}
