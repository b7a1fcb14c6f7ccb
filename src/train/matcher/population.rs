//! The templates that scores are fitted to: the training prints as they are, and augmented.

use fastrand::Rng;
use num_complex::Complex32;

use super::prints::TrainingPrint;
use crate::capture::only_capture;
use crate::capture::survey::Dirt;
use crate::engine::Models;
use crate::extract::BuiltinExtractor;
use crate::geometry::{Angle, Minutia};
use crate::image::{Image, STANDARD_DPI};
use crate::matching::descriptors::{Descriptor, WIDTH};
use crate::matching::geometry::rounded;
use crate::matching::points::{Point, place};
use crate::matching::side::Side;
use crate::matching::texture::TEXTURE_NORM;
use crate::matching::{Basis, MIN_TEMPLATE_MINUTIAE, Template};
use crate::train::augment::{self, bell, between, log_between};

/// This share of prints or sensors has another resolution than it states, by a factor in this range.
const MISSTATED_SHARE: f32 = 0.15;
const MISSTATED: (f32, f32) = (0.62, 1.6);
/// This share of prints has no measured ridges, like those that the first release stored.
const UNMEASURED_SHARE: f32 = 0.1;

/// One version of each print, or none where too little of it was left.
pub(super) type Round = Vec<Option<Side>>;

/// The prints as each source has them, and then as a mix of sources. Scores are calibrated on these.
pub(super) fn natural(
    prints: &[TrainingPrint],
    models: &Models,
    basis: Basis,
    rng: &mut Rng,
) -> Vec<Round> {
    let sources = prints
        .iter()
        .map(|print| print.found.len())
        .max()
        .unwrap_or(0);
    let mut rounds = vec![Round::new(); sources + 1];
    for print in prints {
        let side = |template: &Template| match basis {
            Basis::Texture => {
                models
                    .template_of_minutiae(template.minutiae(), &print.image)
                    .ok()?
                    .texture
            }
            Basis::Minutiae => Some(template.geometry(models.geometry()).into_owned()),
        };
        for (source, round) in rounds[..sources].iter_mut().enumerate() {
            round.push(
                print
                    .found
                    .get(source)
                    .and_then(Option::as_ref)
                    .and_then(side),
            );
        }
        let any = rounds[rng.usize(..sources.max(1))]
            .last()
            .cloned()
            .flatten();
        rounds[sources].push(any);
    }
    rounds
}

/// What the built-in extractor makes of `image`.
pub(super) fn extracted(models: &Models, image: &Image) -> Option<Side> {
    let capture = only_capture(models.finder(), image).ok()?;
    let template = models.template(
        &BuiltinExtractor::new(models.verifier()),
        capture,
        image.dpi(),
    );
    template.ok()?.texture
}

/// Every print distorted, degraded, perhaps cut and perhaps of a wrong resolution.
pub(super) fn augmented_images(prints: &[TrainingPrint], models: &Models, rng: &mut Rng) -> Round {
    let augmented = |print: &TrainingPrint| {
        let mut image = augment::image(&print.image, rng).ok()?;
        if rng.f32() < MISSTATED_SHARE {
            let dpi = image.dpi();
            let real_dpi = dpi * log_between(rng, MISSTATED.0, MISSTATED.1);
            image = image
                .rescaled(real_dpi)
                .and_then(|image| image.with_dpi(dpi))
                .ok()?;
        }
        extracted(models, &image)
    };
    prints.iter().map(augmented).collect()
}

/// Every print's minutiae from one source, with some lost, some added, and all moved.
pub(super) fn augmented_minutiae(
    prints: &[TrainingPrint],
    models: &Models,
    source: usize,
    rng: &mut Rng,
) -> Round {
    let mut restating = rng.fork();
    let (mut scale, mut sensor) = (1.0, None);
    let augmented = |print: &'_ TrainingPrint| {
        // What belongs to a sensor or an extractor is the same for prints that are compared.
        if sensor
            .replace(print.sensor.clone())
            .is_none_or(|last| last != print.sensor)
        {
            restating = rng.fork();
            scale = match rng.f32() < MISSTATED_SHARE {
                true => log_between(rng, MISSTATED.0, MISSTATED.1),
                false => between(rng, 0.85, 1.15),
            };
        }
        let source = if rng.f32() < 0.1 {
            rng.usize(..)
        } else {
            source
        };
        let template = print
            .found
            .get(source % print.found.len().max(1))?
            .as_ref()?;
        let mut points = place(template.minutiae(), template.dpi());
        let severity = rng.f32();
        let false_share = if rng.f32() < 0.15 { 2.0 } else { 0.4 };
        augment::add_false(&mut points, false_share * severity * rng.f32(), rng);
        let lost = 0.3 * severity * rng.f32();
        points.retain(|_| rng.f32() >= lost);
        if rng.f32() < 0.35 {
            points.retain(augment::partial_touch(rng));
        }
        augment::distort(&mut points, augment::drag(rng), rng);
        augment::jitter(&mut points, severity * rng.f32(), rng);
        augment::restate_qualities(&mut points, &mut restating.clone());
        let minutiae: Vec<_> = points.iter().map(|point| minutia(point, scale)).collect();
        let template = Template::selected(&minutiae, STANDARD_DPI).ok()?;
        Some(
            models
                .geometry()
                .describe(place(template.minutiae(), STANDARD_DPI)),
        )
    };
    prints.iter().map(augmented).collect()
}

/// A round with texture, as a sensor and fingers that the descriptor never saw might give it.
///
/// The descriptor was trained on these prints, so its cosines are better here than in use. Each
/// descriptor gets a part of a stranger's, and each sensor adds a bias and dulls some values.
pub(super) fn augmented_texture(prints: &[TrainingPrint], round: &Round, rng: &mut Rng) -> Round {
    let strangers: Vec<Descriptor> = round
        .iter()
        .flatten()
        .flat_map(|side| side.descriptors.iter())
        .collect();
    let (mut augmented, mut sides) = (Round::new(), round.iter());
    for sensor in prints.chunk_by(|a, b| a.sensor == b.sensor) {
        let (dullness, bias) = (
            0.5 * rng.f32(),
            0.5 * rng.f32().powi(2) * TEXTURE_NORM / (WIDTH as f32).sqrt(),
        );
        let habits: [_; WIDTH] =
            std::array::from_fn(|_| ((dullness * bell(rng)).exp(), bias * bell(rng)));
        for side in sides.by_ref().take(sensor.len()) {
            augmented.push(side.as_ref().and_then(|side| {
                let (severity, blur) = (rng.f32(), rng.f32());
                let (shows, is_partial) = (augment::partial_touch(rng), rng.f32() < 0.25);
                let (mut points, mut descriptors) = (Vec::new(), Vec::new());
                for (point, own) in side.points.list.iter().zip(side.descriptors.iter()) {
                    if rng.f32() > 0.15 * severity && (!is_partial || shows(point)) {
                        let (stranger, share) = (
                            strangers[rng.usize(..strangers.len())],
                            blur * between(rng, 0.4, 1.5),
                        );
                        let value = |i: usize| {
                            (f32::from(own[i]) + share * f32::from(stranger[i])) * habits[i].0
                                + habits[i].1
                        };
                        points.push(*point);
                        descriptors.push(rounded(&std::array::from_fn(value)));
                    }
                }
                augment::distort(&mut points, augment::drag(rng), rng);
                augment::jitter(&mut points, 0.6 * severity * rng.f32(), rng);
                let scale = side
                    .scale
                    .filter(|scale| scale.zoom != 1.0 || rng.f32() >= UNMEASURED_SHARE);
                (points.len() >= MIN_TEMPLATE_MINUTIAE).then(|| Side {
                    scale,
                    dirt: scale.map_or(Dirt::default(), |_| side.dirt),
                    ..Side::new(points, &descriptors, side.model)
                })
            }));
        }
    }
    augmented
}

fn minutia(point: &Point, scale: f32) -> Minutia {
    let Complex32 { re, im } = point.pose.at * scale;
    let direction = Angle::of_step(point.pose.heading.re, point.pose.heading.im);
    Minutia {
        quality: point.weight,
        ..Minutia::new(re, im, direction)
    }
}
