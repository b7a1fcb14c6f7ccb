//! Training the two geometry networks.

use fastrand::Rng;
use num_complex::Complex32;

use super::mates::Alignment;
use super::prints::{TrainingPrint, pairs_of};
use crate::error::{Error, Result};
use crate::geometry::{Minutia, Tolerance};
use crate::matching::Template;
use crate::matching::descriptors::WIDTH;
use crate::matching::geometry::{GeometryModel, VERSION_1_DESCRIBER, VERSION_1_WEIGHER, weigh};
use crate::matching::neighbourhood::draw;
use crate::matching::points::{Point, place};
use crate::matching::stated::Stated;
use crate::nn::{Architecture, Network, logistic};
use crate::train::augment::{self, between};
use crate::train::nn::{FloatNetwork, Trainer, contrastive_loss};
use crate::train::schedule::Schedule;
use crate::train::teachers::{geometry_teacher, is_faithful, taught_loss};

const WEIGHER: Architecture = VERSION_1_WEIGHER;
const DESCRIBER: Architecture = VERSION_1_DESCRIBER;
/// Pictures in a batch, and how many of them come from one print or pair of prints.
const BATCH: usize = 512;
const GROUP: usize = 16;
/// The weigher takes one step for this many of the describer: more would learn the prints by heart.
const STEPS_PER_WEIGHER_STEP: usize = 6;
const RATE: f32 = 0.02;
const TEMPERATURE: f32 = 0.07;
/// A minutia is real as far as the reference's own reaches this quality.
const SURE_QUALITY: f32 = 0.8;

impl GeometryModel {
    /// The steps that the embedded model was trained for.
    pub const STEPS: usize = 5000;

    /// Trains a new model on one thread. Its descriptors are comparable with no other's.
    ///
    /// The impressions of a finger are aligned by their reference minutiae.
    pub fn train(prints: &[TrainingPrint], schedule: &Schedule) -> Result<Self> {
        Self::fit(prints, None, schedule)
    }

    /// The same, but the model also learns to give the embedded one's descriptors. If it does, it has
    /// that one's [`id`](Self::id), and stored galleries keep their codes.
    pub fn distil(prints: &[TrainingPrint], schedule: &Schedule) -> Result<Self> {
        Self::fit(prints, Some(geometry_teacher()), schedule)
    }

    fn fit(prints: &[TrainingPrint], teacher: Option<&Self>, schedule: &Schedule) -> Result<Self> {
        let mut aligned = Vec::new();
        for pair in pairs_of(prints, true) {
            let pair = pair.map(|index| &prints[index]);
            aligned
                .extend(Alignment::new(&pair[0].reference, &pair[1].reference).map(|a| (pair, a)));
        }
        if aligned.is_empty() {
            let reason = "no two impressions of a finger could be aligned";
            return Err(Error::InsufficientData(reason.into()));
        }
        // A finger's chance must not grow with the square of its impressions.
        aligned.sort_by_key(|([print, _], _)| &print.finger);
        let fingers = aligned.chunk_by(|a, b| a.0[0].finger == b.0[0].finger);
        let mut turns = Vec::new();
        for pairs in fingers {
            turns.extend(std::iter::repeat_n(pairs, pairs.len().isqrt()));
        }

        let mut rng = Rng::with_seed(schedule.seed);
        let weigher = train_weigher(
            prints,
            schedule.steps / STEPS_PER_WEIGHER_STEP + 1,
            &mut rng,
        );
        let inputs = DESCRIBER.inputs();
        let mut pictures = vec![0.0; 2 * BATCH * inputs];
        let mut trainer =
            Trainer::new(FloatNetwork::new(DESCRIBER, &mut rng), schedule.steps, RATE);
        schedule.run(|| {
            let mut filled = 0;
            while filled < BATCH {
                let pairs = turns[rng.usize(..turns.len())];
                let (pair, alignment) = &pairs[rng.usize(..pairs.len())];
                let (sides, mates) = new_finger(*pair, alignment, &weigher, &mut rng);
                for mate in mates.iter().take(GROUP.min(BATCH - filled)) {
                    for side in 0..2 {
                        let picture = &mut pictures[(side * BATCH + filled) * inputs..][..inputs];
                        draw(&sides[side], mate[side], picture);
                    }
                    filled += 1;
                }
            }
            trainer.step(&pictures, |outputs, slopes| {
                let apart = contrastive_loss(outputs, WIDTH, TEMPERATURE, |_, _| true, slopes);
                let taught = teacher
                    .map(|teacher| taught_loss(&teacher.describer, &pictures, outputs, slopes));
                apart + taught.unwrap_or(0.0)
            })
        })?;
        let describer = trainer.finish().quantised(&pictures);
        let teacher =
            teacher.filter(|teacher| is_faithful(&describer, &teacher.describer, &pictures));
        Self::new(weigher, describer, teacher.map(Self::id))
    }
}

/// Any one of the print's sets of minutiae, the reference included.
fn any_template<'a>(print: &'a TrainingPrint, rng: &mut Rng) -> &'a Template {
    let index = rng.usize(..=print.found.len());
    print
        .found
        .get(index)
        .and_then(Option::as_ref)
        .unwrap_or(&print.reference)
}

fn train_weigher(prints: &[TrainingPrint], steps: usize, rng: &mut Rng) -> Network {
    let mut pictures = vec![0.0; BATCH * WEIGHER.inputs()];
    let mut trainer = Trainer::new(FloatNetwork::new(WEIGHER, rng), steps, RATE);
    for _ in 0..steps {
        let mut targets = Vec::new();
        for group in pictures.chunks_mut(GROUP * WEIGHER.inputs()) {
            let print = &prints[rng.usize(..prints.len())];
            let template = any_template(print, rng);
            let mut points = place(template.minutiae(), template.dpi());
            augment::restate_qualities(&mut points, rng);
            augment::distort(&mut points, 1.0, rng);
            if rng.bool() {
                augment::mirror(&mut points);
            }
            let stated = Stated::new(&points);
            for picture in group.chunks_mut(WEIGHER.inputs()) {
                let index = rng.usize(..points.len());
                stated.draw(index, picture);
                targets.push(realness(&template.minutiae()[index], &print.reference));
            }
        }
        trainer.step(&pictures, |outputs, slopes| {
            for (at, target) in (0..).step_by(WEIGHER.outputs()).zip(&targets) {
                slopes[at] = (logistic(outputs[at]) - target) / BATCH as f32;
            }
            0.0
        });
    }
    trainer.finish().quantised(&pictures)
}

fn realness(minutia: &Minutia, reference: &Template) -> f32 {
    let near = (reference.minutiae().iter())
        .filter(|m| Tolerance::SAME_MINUTIA.holds(m, minutia, reference.dpi()));
    near.fold(0.0, |most, m| (m.quality / SURE_QUALITY).clamp(most, 1.0))
}

/// Two impressions of a finger that does not exist, and their mates in random order.
///
/// A few hundred fingers would be learnt by heart. So the mates of a real pair are moved and
/// reversed together, which makes another finger with the same flow and the same real noise.
fn new_finger(
    prints: [&TrainingPrint; 2],
    alignment: &Alignment,
    weigher: &Network,
    rng: &mut Rng,
) -> ([Vec<Point>; 2], Vec<[usize; 2]>) {
    // Mostly one extractor made both, as in use.
    let (mut same, is_mixed) = (rng.fork(), rng.f32() < 0.2);
    let first = any_template(prints[0], &mut same.clone());
    let second = any_template(prints[1], if is_mixed { rng } else { &mut same });
    let mates = alignment.mates(first, second);
    let restating = rng.fork();
    let mut sides = [first, second].map(|template| {
        let mut points = place(template.minutiae(), template.dpi());
        augment::restate_qualities(&mut points, &mut restating.clone());
        weigh(weigher, &mut points);
        points
    });
    let (right, down) = alignment.rotation.step();
    let (reversed, moved) = (between(rng, 0.1, 0.5), between(rng, 3.0, 12.0));
    for &(i, j) in &mates {
        let (step, sign) = (
            augment::scatter(rng) * moved,
            if rng.f32() < reversed { -1.0 } else { 1.0 },
        );
        sides[0][i].pose.at += step;
        sides[1][j].pose.at += step * Complex32::new(right, down);
        sides[0][i].pose.heading *= sign;
        sides[1][j].pose.heading *= sign;
    }
    let mut mates = Vec::from_iter(mates.into_iter().map(<[usize; 2]>::from));
    let (is_mirrored, scale) = (rng.bool(), between(rng, 0.8, 1.25));
    for (side, points) in sides.iter_mut().enumerate() {
        let severity = rng.f32();
        let (shows, is_partial) = (augment::partial_touch(rng), rng.f32() < 0.25);
        let lost = 0.25 * severity * rng.f32();
        augment::add_false(points, 0.3 * severity * rng.f32(), rng);
        for index in (0..points.len()).rev() {
            if rng.f32() < lost || is_partial && !shows(&points[index]) {
                points.remove(index);
                mates.retain(|mate| mate[side] != index);
                (mates.iter_mut()).for_each(|mate| mate[side] -= usize::from(mate[side] > index));
            }
        }
        augment::distort(points, severity, rng);
        augment::jitter(points, severity * rng.f32(), rng);
        points.iter_mut().for_each(|point| point.pose.at *= scale);
        if is_mirrored {
            augment::mirror(points);
        }
    }
    rng.shuffle(&mut mates);
    (sides, mates)
}
