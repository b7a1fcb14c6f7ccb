//! Prints from a dirty sensor, and the judges that learn which matches are owed to the dirt.

use fastrand::Rng;
use num_complex::Complex32;

use super::networks::fit_judge;
use super::population::{Round, extracted};
use super::prints::TrainingPrint;
use super::trials::Trial;
use crate::engine::Models;
use crate::error::Result;
use crate::image::Image;
use crate::image::plane::Plane;
use crate::matching::calibration::LOWEST_CEILING;
use crate::matching::judge::{HEAD_INPUTS, Judge};
use crate::matching::tolerances::Tolerances;
use crate::train::augment::{any_direction, any_marks, bell, ink_of, log_between, tones_of};
use crate::train::perceptron::either;
use crate::train::schedule::Schedule;

/// The range of a mark's contrast, as a share of the finger's own.
const RESIDUE_STRENGTHS: (f32, f32) = (0.1, 0.7);
const MARK_STRENGTHS: (f32, f32) = (0.25, 1.0);
/// Of one sensor's prints, this many in a row share their marks.
const SHARING: usize = 20;
/// A print on residue is compared with this many impressions of the finger that left it, and of its own.
const IMPRESSIONS: usize = 3;

/// Dirty versions of every print, of which one in so many is under marks and the rest on residue.
const ROUNDS: usize = 12;
const ROUNDS_PER_MARKED: usize = 3;
/// Versions of every print whose finger slid: by so many pixels, in so many steps.
const SMEARED_ROUNDS: usize = 3;
const SLIDES: (f32, f32) = (3.0, 24.0);
const SLIDE_STEPS: usize = 4;
const JUDGES: usize = 3;
/// The share of genuine pairs in a batch: the prior that a match is the fingers' own.
const GENUINE_SHARE: f32 = 0.75;
/// A genuine pair under this score, as of a dragged finger, looks most like dirt's work. Half of the
/// genuine pairs in a batch are such.
const WEAK_SCORE: f32 = 90.0;
/// With fewer strangers whom dirt helps, there is too little to learn from.
const FEWEST_HELPED: usize = 20;

/// Judges that tell `genuine` pairs, and those of dirty prints, from the strangers to whom dirt gives
/// a high `score`. `clean` has the prints as they are.
pub(super) fn fit_dirt_judges(
    prints: &[TrainingPrint],
    models: &Models,
    (clean, genuine): (&Round, &[Trial]),
    within: &Tolerances,
    score: impl Fn(&Trial) -> f32,
    schedule: &Schedule,
    rng: &mut Rng,
) -> Result<Vec<Judge>> {
    let high = |trial: Trial| (score(&trial) > LOWEST_CEILING).then(|| trial.case(within));
    let (weak, strong): (Vec<Trial>, Vec<Trial>) =
        genuine.iter().partition(|trial| score(trial) < WEAK_SCORE);
    let [weak, strong] =
        [weak, strong].map(|trials| Vec::from_iter(trials.into_iter().filter_map(high)));
    let mut cases = [Vec::new(), strong];
    for round in 0..ROUNDS + SMEARED_ROUNDS {
        let dirty = match round % ROUNDS_PER_MARKED {
            _ if round >= ROUNDS => Dirty::smeared(prints, models, rng),
            0 => Dirty::through_marks(prints, models, rng),
            _ => Dirty::on_residue(prints, models, rng),
        };
        let strangers = listed(&dirty.sharing_marks, [&dirty.round; 2])
            .chain(listed(&dirty.residue_owners, [&dirty.round, clean]));
        cases[0].extend(strangers.filter_map(high));
        // Both of a genuine pair may be dirty too, or that alone would tell the strangers.
        for other in [clean, &dirty.round] {
            cases[1].extend(listed(&dirty.mates, [&dirty.round, other]).filter_map(high));
        }
    }
    let sample = |rng: &mut Rng| match either(&cases, GENUINE_SHARE, rng) {
        (_, 1.0) if rng.bool() => (&weak[rng.usize(..weak.len())], 1.0),
        sample => sample,
    };
    let count = if cases
        .iter()
        .chain([&weak])
        .all(|cases| cases.len() >= FEWEST_HELPED)
    {
        JUDGES
    } else {
        0
    };
    (0..count)
        .map(|_| fit_judge(HEAD_INPUTS, schedule, rng, sample))
        .collect()
}

/// The trials of `pairs` of places in two rounds.
fn listed<'a>(
    pairs: &'a [[usize; 2]],
    [first, second]: [&'a Round; 2],
) -> impl Iterator<Item = Trial<'a>> {
    pairs
        .iter()
        .filter_map(|&[a, b]| Trial::of([&first[a], &second[b]]))
}

/// One version of each print, and pairs of places in it and in a clean round.
#[derive(Default)]
struct Dirty {
    round: Round,
    /// Both from this round.
    sharing_marks: Vec<[usize; 2]>,
    /// The second from a clean round: the finger that left the residue.
    residue_owners: Vec<[usize; 2]>,
    /// The second from either round.
    mates: Vec<[usize; 2]>,
}

impl Dirty {
    /// Each print pressed on the mark that another finger left.
    fn on_residue(prints: &[TrainingPrint], models: &Models, rng: &mut Rng) -> Self {
        let mut dirty = Self::default();
        for (index, print) in prints.iter().enumerate() {
            let is_stranger = |&other: &usize| {
                prints[other].sensor == print.sensor && prints[other].finger != print.finger
            };
            let Some(&last) = rng.choice(&Vec::from_iter((0..prints.len()).filter(is_stranger)))
            else {
                dirty.round.push(None);
                continue;
            };
            let strength =
                log_between(rng, RESIDUE_STRENGTHS.0, RESIDUE_STRENGTHS.1) * darkness(&print.image);
            dirty.round.push(extracted(
                models,
                &through(&print.image, &ink_of(&prints[last].image), strength, rng),
            ));
            dirty
                .residue_owners
                .extend(impressions_like(prints, last, rng).map(|owner| [index, owner]));
            dirty
                .mates
                .extend(impressions_like(prints, index, rng).map(|mate| [index, mate]));
        }
        dirty
    }

    /// Each print over its own marks, as a finger that slid leaves them. It looks dirty, and is not.
    fn smeared(prints: &[TrainingPrint], models: &Models, rng: &mut Rng) -> Self {
        let mut dirty = Self::default();
        for (index, print) in prints.iter().enumerate() {
            let (ink, steps) = (ink_of(&print.image), rng.usize(1..=SLIDE_STEPS));
            let step = any_direction(rng) * log_between(rng, SLIDES.0, SLIDES.1) / steps as f32;
            let mark = |pixel: usize| {
                let at = Complex32::new((pixel % ink.width) as f32, (pixel / ink.width) as f32);
                let places = (1..=steps).map(|count| at + step * count as f32);
                places.map(|at| ink.nearest(at.re, at.im)).sum::<f32>() / steps as f32
            };
            let marks = Plane {
                values: (0..ink.values.len()).map(mark).collect(),
                ..ink
            };
            let strength =
                log_between(rng, MARK_STRENGTHS.0, MARK_STRENGTHS.1) * darkness(&print.image);
            dirty.round.push(extracted(
                models,
                &through(&print.image, &marks, strength, rng),
            ));
            dirty
                .mates
                .extend(impressions_like(prints, index, rng).map(|mate| [index, mate]));
        }
        dirty
    }

    /// Each print through a caption, noise or a pattern that its neighbours in the list share.
    fn through_marks(prints: &[TrainingPrint], models: &Models, rng: &mut Rng) -> Self {
        let mut dirty = Self::default();
        for group in prints
            .chunk_by(|a, b| a.sensor == b.sensor)
            .flat_map(|sensor| sensor.chunks(SHARING))
        {
            let (first, image) = (dirty.round.len(), &group[0].image);
            let marks = any_marks((image.width(), image.height()), rng);
            let strength = log_between(rng, MARK_STRENGTHS.0, MARK_STRENGTHS.1);
            for (index, print) in (first..).zip(group) {
                dirty.round.push(extracted(
                    models,
                    &through(&print.image, &marks, strength, rng),
                ));
                let strangers =
                    (first..index).filter(|&other| prints[other].finger != print.finger);
                dirty
                    .sharing_marks
                    .extend(strangers.map(|other| [index, other]));
                dirty
                    .mates
                    .extend(impressions_like(prints, index, rng).map(|mate| [index, mate]));
            }
        }
        dirty
    }
}

/// A few other impressions of the finger of print `index`, from its sensor.
fn impressions_like(
    prints: &[TrainingPrint],
    index: usize,
    rng: &mut Rng,
) -> impl Iterator<Item = usize> + use<> {
    let is_mate = |&other: &usize| {
        other != index
            && (&prints[other].sensor, &prints[other].finger)
                == (&prints[index].sensor, &prints[index].finger)
    };
    rng.choose_multiple((0..prints.len()).filter(is_mate), IMPRESSIONS)
        .into_iter()
}

/// The share of the light that a print's darkest ridges take.
fn darkness(image: &Image) -> f32 {
    let (dark, light) = tones_of(image);
    1.0 - dark / light.max(1.0)
}

/// `image` seen through `strength` times the layer `ink`, which lies on its top left.
fn through(image: &Image, ink: &Plane, strength: f32, rng: &mut Rng) -> Image {
    let mut pixels = image.pixels().to_vec();
    let grain = Vec::from_iter((0..pixels.len().isqrt()).map(|_| 0.5 + 2.0 * bell(rng)));
    for (row, inks) in pixels
        .chunks_mut(image.width())
        .zip(ink.values.chunks(ink.width))
    {
        for (pixel, ink) in row.iter_mut().zip(inks) {
            *pixel = (f32::from(*pixel) * (1.0 - strength * ink.clamp(0.0, 1.0))
                + grain[rng.usize(..grain.len())]) as u8;
        }
    }
    Image::new(pixels, image.width(), image.height(), image.dpi()).expect("the shape is unchanged")
}
