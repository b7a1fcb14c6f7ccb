//! A few fingers that enrol on one made-up sensor, and then try it.

use std::borrow::Cow;
use std::sync::Arc;

use fastrand::Rng;
use num_complex::Complex32;

use super::fingers::{Finger, Impression, Population, any};
use super::sensor::{Faults, Sensor, worn};
use crate::capture::Finder;
use crate::extract::BuiltinExtractor;
use crate::image::{Frame, Image};
use crate::touch::blocks::BLOCK;
use crate::touch::enrolment::Enrolment;
use crate::touch::mosaic::{Enrolled, Mosaic};
use crate::touch::picture::{Cutout, Picture};
use crate::touch::probe::{Placer, Probe};
use crate::touch::refine::Fit;
use crate::train::augment::{any_direction, between, log_between, scatter};

/// A touch is tried so often for a place that is this much on the finger.
const TRIES: usize = 6;
const ON_SKIN: f32 = 0.8;
/// The share of probes that lie on the mark of another finger's touch.
const RESIDUE_SHARE: f32 = 0.05;
/// The share of people whose touches all show one impression. Half of them never move the finger.
const SAME_IMPRESSION_SHARE: f32 = 0.1;
/// The most that an upright finger is turned, in radians.
const SWAY: f32 = 0.5;
/// A placement is true within this many pixels, since the impressions' own overlay may be a ridge off.
const TRUE_WITHIN: f32 = 14.0;

/// How a session is made.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub finder: &'a Finder,
    /// None leaves the minutiae out, which is quicker.
    pub extractor: Option<&'a BuiltinExtractor<'a>>,
    pub placer: Placer<'a>,
    pub size: (usize, usize),
    pub touches: usize,
    /// Whether the sensor shows the prints as they are.
    pub is_plain: bool,
    pub fingers: usize,
    /// Of each finger.
    pub probes: usize,
}

/// Where a touch was cut.
#[derive(Clone, Copy)]
pub(super) struct Source {
    impression: usize,
    window: Frame,
}

pub(super) struct Person<'a> {
    finger: &'a Finger,
    pub enrolment: Enrolment,
    enrolled: Vec<(Arc<Enrolled>, Source)>,
    /// None for one that was refused.
    pub probes: Vec<Option<(Probe, Source)>>,
}

pub(super) struct Session<'a> {
    pub sensor: usize,
    pub people: Vec<Person<'a>>,
}

/// A size of sensor, and how many touches to enrol on it.
pub(super) fn any_size(rng: &mut Rng) -> ((usize, usize), usize) {
    let size = match rng.u32(..100) {
        0..34 => (96, 96),
        34..54 => (80, 64),
        54..62 => (64, 64),
        62..69 => (176, 54),
        69..88 => (rng.usize(64..144), rng.usize(64..144)),
        _ => (160, 160),
    };
    let usual = if size.0 * size.1 > 15_000 {
        rng.usize(4..=12)
    } else {
        rng.usize(9..=15)
    };
    (
        size,
        if rng.f32() < 0.2 {
            rng.usize(1..=4)
        } else {
            usual
        },
    )
}

/// One finger's impressions as the sensor sees them, and where it tends to be put down.
struct Hand<'a> {
    finger: &'a Finger,
    images: Vec<Cow<'a, Image>>,
    /// The impressions that enrol, and those that probe.
    roles: [Vec<usize>; 2],
    centres: Vec<Complex32>,
    spread: f32,
    /// The most that it is turned, in radians.
    sway: f32,
}

impl<'a> Hand<'a> {
    fn new(finger: &'a Finger, sensor: &Sensor, rng: &mut Rng) -> Self {
        let overlay = any(&finger.overlays, rng);
        let mut between_two = overlay.between;
        rng.shuffle(&mut between_two);
        let mut roles = between_two.map(|impression| vec![impression]);
        let mut others = Vec::from_iter(
            (0..finger.impressions.len()).filter(|other| !between_two.contains(other)),
        );
        rng.shuffle(&mut others);
        others
            .into_iter()
            .zip([0, 1, 0, 0, 1])
            .for_each(|(other, role)| roles[role].push(other));
        let is_used = |index| roles.as_slice().concat().contains(&index);
        let image = |(index, impression): (usize, &'a Impression)| {
            worn(
                &impression.image,
                if is_used(index) { sensor.wear } else { 0.0 },
                rng,
            )
        };
        let images = finger.impressions.iter().enumerate().map(image).collect();
        let mean =
            |points: &[Complex32]| points.iter().sum::<Complex32>() / points.len().max(1) as f32;
        // Half the people aim at the middle, and the others anywhere.
        let aim = rng
            .bool()
            .then(|| (any(&overlay.sure, rng) + mean(&overlay.sure)) / 2.0);
        let centre = |index: usize| {
            let aimed = aim.and_then(|aim| finger.carry(aim, [overlay.between[0], index]));
            aimed.unwrap_or(mean(&finger.impressions[index].skin))
        };
        let centres = (0..finger.impressions.len()).map(centre).collect();
        let mut hand = Self {
            finger,
            images,
            roles,
            centres,
            spread: between(rng, 25.0, 50.0),
            sway: SWAY,
        };
        if rng.f32() < SAME_IMPRESSION_SHARE {
            hand.roles = [vec![between_two[0]], vec![between_two[0]]];
            if rng.bool() {
                (hand.spread, hand.sway) =
                    (log_between(rng, 0.2, 4.0), log_between(rng, 0.002, 0.05));
            }
        }
        hand
    }

    fn touch(
        &self,
        sensor: &Sensor,
        impression: usize,
        is_upright: bool,
        rng: &mut Rng,
    ) -> Option<(Image, Source)> {
        let turn = match is_upright || self.sway < SWAY {
            true => Complex32::cis(between(rng, -self.sway, self.sway)),
            false => any_direction(rng),
        };
        let skin = &self.finger.impressions[impression].skin;
        let radius = ((sensor.size.0 * sensor.size.1) as f32 / std::f32::consts::PI).sqrt();
        let full = (sensor.size.0 * sensor.size.1) as f32 / BLOCK.powi(2);
        let mut best = (f32::MIN, Complex32::ZERO);
        for _ in 0..TRIES {
            let centre = self.centres[impression] + scatter(rng) * self.spread;
            let share = skin
                .iter()
                .filter(|&at| (at - centre).norm_sqr() < radius * radius)
                .count() as f32
                / full;
            best = if share > best.0 {
                (share, centre)
            } else {
                best
            };
            if share >= ON_SKIN {
                break;
            }
        }
        let window = sensor.window(best.1, turn, rng);
        Some((
            sensor.touch(&self.images[impression], &window).ok()?,
            Source { impression, window },
        ))
    }
}

impl<'a> Session<'a> {
    pub fn new(population: &'a Population, plan: &Plan, rng: &mut Rng) -> Self {
        let index = population.any_sensor(rng);
        let sensor = Sensor::new(plan.size, plan.is_plain, rng);
        let hands = Vec::from_iter(rng.choose_multiple(&population.sensors[index], plan.fingers));
        let hands = Vec::from_iter(
            hands
                .into_iter()
                .map(|finger| Hand::new(finger, &sensor, rng)),
        );
        let read = |image: Image| -> Option<Picture> {
            let image = sensor
                .faults
                .as_ref()
                .map_or(image.clone(), |faults| faults.over(&image));
            Cutout::new(plan.finder, &image)
                .ok()?
                .read(plan.finder, plan.extractor, 1.0)
                .ok()
        };
        let is_careful = rng.bool();
        let mut people = Vec::new();
        for hand in &hands {
            let mut person = Person {
                finger: hand.finger,
                enrolment: Enrolment::default(),
                enrolled: Vec::new(),
                probes: Vec::new(),
            };
            for &impression in hand.roles[0].iter().cycle().take(plan.touches) {
                let Some((image, source)) = hand.touch(&sensor, impression, true, rng) else {
                    continue;
                };
                if let Some(picture) = read(image) {
                    person.enrol(picture, source, plan.placer);
                }
            }
            for &impression in hand.roles[1].iter().cycle().take(plan.probes) {
                let probe = hand.touch(&sensor, impression, is_careful, rng).and_then(
                    |(mut image, source)| {
                        let last = any(&hands, rng);
                        if !plan.is_plain && rng.f32() < RESIDUE_SHARE && !std::ptr::eq(last, hand)
                        {
                            let (mark, _) = last.touch(&sensor, last.roles[1][0], true, rng)?;
                            image = Faults::residue(&mark, rng).over(&image);
                        }
                        Some((Probe::new(read(image)?, plan.placer.keypoints), source))
                    },
                );
                person.probes.push(probe);
            }
            people.push(person);
        }
        Self {
            sensor: index,
            people,
        }
    }
}

impl Source {
    fn on_print(&self, picture: &Picture, at: Complex32) -> Complex32 {
        let (x, y) = self
            .window
            .point(picture.origin.re + at.re, picture.origin.im + at.im);
        Complex32::new(x, y)
    }
}

impl Person<'_> {
    fn enrol(&mut self, picture: Picture, source: Source, placer: Placer) {
        let touch = Arc::new(Enrolled::new(picture, placer.keypoints));
        let placements = match self.enrolled.is_empty() {
            true => Vec::new(),
            false => Probe::new(touch.clone(), placer.keypoints)
                .place(&self.enrolment.mosaics, placer.judge),
        };
        self.enrolment.insert(touch.clone(), &placements, placer);
        self.enrolled.push((touch, source));
    }

    /// Whether most of a probe of this person lies where it belongs on `mosaic`.
    pub fn is_true(&self, (probe, source): &(Probe, Source), fit: &Fit, mosaic: &Mosaic) -> bool {
        let mut balance = 0;
        for piece in &mosaic.pieces {
            let Some((touch, own)) = self
                .enrolled
                .iter()
                .find(|(touch, _)| Arc::ptr_eq(touch, &piece.touch))
            else {
                continue;
            };
            for at in probe
                .sheet
                .blocks
                .iter()
                .step_by(5)
                .map(|block| block.pose.at)
            {
                let to = fit.warp.carry(at);
                let truth = self.finger.carry(
                    source.on_print(probe.picture(), at),
                    [source.impression, own.impression],
                );
                if let Some(truth) = truth.filter(|_| piece.covers(to)) {
                    let error = (own.on_print(&touch.picture, piece.warp.back(to)) - truth).norm();
                    balance += if error < TRUE_WITHIN { 1 } else { -1 };
                }
            }
        }
        balance > 0
    }
}
