//! Fitting the heads that score a touch against a whole finger, and their calibration.

use fastrand::Rng;

use super::fingers::{Population, any};
use super::session::{Plan, Session, any_size};
use crate::dataset::{Set, is_kept_aside};
use crate::engine::Models;
use crate::error::{Error, Result};
use crate::extract::BuiltinExtractor;
use crate::matching::calibration::{Calibration, MAX_MEASURED_SCORE};
use crate::touch::scores::{Head, SIZES, TouchFeatures, TouchScores, mean_logit};
use crate::train::perceptron;
use crate::train::quantiles::knots;
use crate::train::schedule::Schedule;

const FINGERS: usize = 14;
const PROBES: usize = 8;
/// One session in so many is on a sensor as large as a whole print, with fewer of everything.
const LARGE_ONE_IN: usize = 13;
/// Each head is fitted without one part of the sessions, and calibrated on that part.
const HEADS: usize = 4;
const HEAD_STEPS_A_SESSION: usize = 12;
/// The shares of a batch that are owners, and strangers from among this share that scores highest.
const OWNER_SHARE: f32 = 0.2;
const HARD_SHARE: f32 = 0.4;
const HARDEST: f32 = 0.04;

/// The scores are measured up to the second of these, past which a knot would rest on fewer than
/// thirty strangers. From there they go on as between the two.
const MEASURED: [usize; 2] = [15, 30];
/// Strangers pass as often as promised over all sensors, and at most this many times that on any.
const WORST_SENSOR: f64 = 2.0;
/// The logit of a probe that lies nowhere.
const NOWHERE: f32 = -50.0;
/// The sessions for each sensor that the manifest's figures come from.
const MEASURED_SESSIONS: usize = 3;

/// What one session gave.
#[derive(Default)]
struct Tried {
    sensor: usize,
    /// The nearest of [`SIZES`].
    size: usize,
    /// Those that were placed where they belong.
    owners: Vec<TouchFeatures>,
    /// None for one that was placed nowhere.
    strangers: Vec<Option<TouchFeatures>>,
}

impl TouchScores {
    /// The sessions that the embedded model was fitted to.
    pub(crate) const STEPS: usize = 200;

    /// Each step of `schedule` is a session.
    pub(crate) fn fit(
        population: &Population,
        models: &Models,
        schedule: &Schedule,
    ) -> Result<Self> {
        let (rng, extractor) = (
            &mut Rng::with_seed(schedule.seed),
            BuiltinExtractor::new(models.verifier()),
        );
        let mut sessions = Vec::new();
        schedule.run(|| {
            let (size, touches) = any_size(rng);
            let mut plan = Plan {
                size,
                touches,
                is_plain: rng.bool(),
                ..usual_plan(models, &extractor)
            };
            if (sessions.len() + 1) % LARGE_ONE_IN == 0 {
                let size = (rng.usize(180..300), rng.usize(180..340));
                plan = Plan {
                    size,
                    touches: rng.usize(1..=3),
                    probes: 3,
                    ..plan
                };
            }
            sessions.push(tried(&Session::new(population, &plan, rng), models));
            0.0
        })?;
        let rng = &mut Rng::with_seed(schedule.seed);
        let fit_without = |part: usize| {
            let is_seen = |index: usize| index % HEADS != part || sessions.len() < HEADS;
            let seen = sessions
                .iter()
                .enumerate()
                .filter(|(index, _)| is_seen(*index));
            fit_head(
                seen.map(|(_, tried)| tried),
                HEAD_STEPS_A_SESSION * sessions.len() + 50,
                rng,
            )
        };
        let heads = (0..HEADS).map(fit_without).collect::<Result<Vec<_>>>()?;
        let mut logits = SIZES.map(|_| vec![Vec::new(); population.real]);
        for (tried, head) in sessions.iter().zip(heads.chunks(1).cycle()) {
            let logit = |features: &Option<_>| {
                features
                    .as_ref()
                    .map_or(NOWHERE, |features| mean_logit(head, features))
            };
            if let Some(logits) = logits[tried.size].get_mut(tried.sensor) {
                logits.extend(tried.strangers.iter().map(logit));
            }
        }
        let of_any_size = Vec::from_iter((0..population.real).map(|sensor| {
            Vec::from_iter(logits.iter().flat_map(|own| own[sensor].iter().copied()))
        }));
        let [small, usual, large] = logits.map(|own| calibration([&own, &of_any_size]));
        Ok(Self {
            fitted_to: models.placer().ids(),
            heads,
            calibrations: [small?, usual?, large?],
        })
    }
}

/// The stricter of what two sets of strangers' logits ask for. Each has a list for each real sensor.
fn calibration(sets: [&[Vec<f32>]; 2]) -> Result<Calibration> {
    let [from, to] = MEASURED;
    let groups = sets.into_iter().flat_map(|logits| {
        let each = logits.iter().map(|own| (own.clone(), WORST_SENSOR));
        each.chain([(logits.concat(), 1.0)])
    });
    let all = groups
        .filter(|group| !group.0.is_empty())
        .map(|(logits, times)| knots(logits.into_iter().map(|logit| (logit, 1.0)), 0..=to, times));
    let highest =
        |a: Vec<f32>, b: Vec<f32>| Vec::from_iter(a.into_iter().zip(b).map(|(a, b)| a.max(b)));
    let Some(mut knots) = all.reduce(highest).filter(|knots| knots[to] > knots[from]) else {
        return Err(Error::InsufficientData(
            "too few strangers to calibrate".into(),
        ));
    };
    let (last, step) = (knots[to], (knots[to] - knots[from]) / (to - from) as f32);
    knots.extend((1..=MAX_MEASURED_SCORE as usize - to).map(|steps| last + step * steps as f32));
    Ok(Calibration::without_gate(knots, step.recip()))
}

/// Twelve touches of 96 by 96 pixels, as the prints are.
fn usual_plan<'a>(models: &'a Models, extractor: &'a BuiltinExtractor) -> Plan<'a> {
    Plan {
        finder: models.finder(),
        extractor: Some(extractor),
        placer: models.placer(),
        size: (96, 96),
        touches: 12,
        is_plain: true,
        fingers: FINGERS,
        probes: PROBES,
    }
}

/// Strangers' scores, and then owners', under the usual plan and for the fingers kept aside.
pub(crate) fn kept_aside_scores(models: &Models, sets: &[Set]) -> [Vec<f32>; 2] {
    let (mut scores, rng) = ([Vec::new(), Vec::new()], &mut Rng::with_seed(0));
    let Ok(population) = Population::new(sets, is_kept_aside) else {
        return scores;
    };
    let extractor = BuiltinExtractor::new(models.verifier());
    let score = |features: Option<TouchFeatures>| {
        features.map_or(0.0, |features| models.touch_scores().score(&features))
    };
    for _ in 0..MEASURED_SESSIONS * population.sensors.len() {
        let session = Session::new(&population, &usual_plan(models, &extractor), rng);
        let tried = tried(&session, models);
        let owners = tried
            .owners
            .into_iter()
            .map(Some)
            .chain(std::iter::repeat(None));
        scores[0].extend(tried.strangers.into_iter().map(score));
        scores[1].extend(owners.take(PROBES * session.people.len()).map(score));
    }
    scores
}

fn tried(session: &Session, models: &Models) -> Tried {
    let mut tried = Tried {
        sensor: session.sensor,
        ..Tried::default()
    };
    for person in &session.people {
        for (probe, other) in person
            .probes
            .iter()
            .flatten()
            .flat_map(|probe| session.people.iter().map(move |other| (probe, other)))
        {
            let mosaics = &other.enrolment.mosaics;
            let placements = probe.0.place(mosaics, models.ridge_judge());
            let features = TouchFeatures::of(&probe.0, &other.enrolment, &placements);
            let is_true = |_: &TouchFeatures| {
                person.is_true(probe, &placements[0].fit, &mosaics[placements[0].mosaic])
            };
            match std::ptr::eq(person, other) {
                true => tried.owners.extend(features.filter(is_true)),
                false => tried.strangers.push(features),
            }
        }
    }
    let areas = Vec::from_iter(
        tried
            .strangers
            .iter()
            .flatten()
            .map(|features| features.probe_area),
    );
    let area = areas.iter().sum::<f32>() / areas.len() as f32;
    tried.size = SIZES
        .windows(2)
        .filter(|two| area > two[0].midpoint(two[1]))
        .count();
    tried
}

/// A first fit finds the hard strangers for the second.
fn fit_head<'a>(
    sessions: impl Iterator<Item = &'a Tried> + Clone,
    steps: usize,
    rng: &mut Rng,
) -> Result<Head> {
    let owners = Vec::from_iter(sessions.clone().flat_map(|tried| &tried.owners));
    let mut strangers = Vec::from_iter(sessions.flat_map(|tried| &tried.strangers).flatten());
    if owners.is_empty() || strangers.is_empty() {
        return Err(Error::InsufficientData(
            "no touch was found on its own finger".into(),
        ));
    }
    let mut fit = |strangers: &[&TouchFeatures], hard: usize| {
        perceptron::fit(steps, rng, |rng| match rng.f32() {
            roll if roll < OWNER_SHARE => (any(&owners, rng).inputs(), 1.0),
            roll if roll < OWNER_SHARE + HARD_SHARE => (any(&strangers[..hard], rng).inputs(), 0.0),
            _ => (any(strangers, rng).inputs(), 0.0),
        })
    };
    let first = [fit(&strangers, strangers.len())];
    strangers.sort_by_cached_key(|features| (-1e4 * mean_logit(&first, features)) as i64);
    Ok(fit(
        &strangers,
        (HARDEST * strangers.len() as f32).ceil() as usize,
    ))
}
