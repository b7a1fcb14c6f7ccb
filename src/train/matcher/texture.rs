//! Training the texture descriptor on places that two impressions share.

use std::borrow::Cow;

use fastrand::Rng;

use crate::error::{Error, Result};
use crate::geometry::{Angle, Minutia, check_minutiae};
use crate::image::{Frame, Grid, Image, Ridges, WAVE_LIMIT};
use crate::matching::{TEXTURE_LENGTH, TextureModel};
use crate::nn::Activation::{Linear, Magnitude, Relu};
use crate::nn::{Architecture, Layer, PatchDesign, PatchNetwork};
use crate::train::augment::{bell, between};
use crate::train::nn::{FloatNetwork, Trainer, contrastive_loss};
use crate::train::schedule::Schedule;
use crate::train::teachers::{is_faithful, taught_loss, texture_teacher};

/// The patch is the teacher's, so that both read the same samples.
const DESIGN: PatchDesign = PatchDesign {
    architecture: Architecture {
        side: 56,
        channels: 1,
        input_limit: WAVE_LIMIT,
        layers: Cow::Borrowed(&[
            Layer::new(8, 4, 48, Magnitude),
            Layer::new(3, 2, 48, Relu),
            Layer::new(2, 2, 96, Relu),
            Layer::new(2, 1, 192, Relu),
            Layer::new(2, 1, TEXTURE_LENGTH, Linear),
        ]),
    },
    spacing: 2.15,
};
/// Places in a batch, each seen twice.
const PLACES: usize = 384;
const SCENES: usize = 64;
const NEW_SCENES: usize = 4;
const RATE: f32 = 0.025;
const TEMPERATURE: f32 = 0.06;
const CLEAN_SHARE: f32 = 0.35;
const WARPS: usize = 256;
/// The share of places that lie beside their minutia.
const MOVED_SHARE: f32 = 0.4;
/// Places closer than this, in pixels, are too alike to count as rivals.
const RIVAL_PIXELS: f32 = 9.0;

/// Two impressions of one finger, or one image twice, with minutiae known to be the same.
#[derive(Clone, Debug)]
pub struct MatedPair<'a> {
    /// The two images.
    pub images: [&'a Image; 2],
    /// The same for all pairs of one finger, and for no other.
    pub finger: &'a str,
    /// Each shared minutia, as the first image shows it and as the second does.
    pub mates: Vec<[Minutia; 2]>,
}

impl TextureModel {
    /// The steps that the embedded model was trained for.
    pub const STEPS: usize = 22_000;

    /// Trains a new model on one thread. Its descriptors are comparable with no other's.
    pub fn train(pairs: &[MatedPair], schedule: &Schedule) -> Result<Self> {
        Self::fit(pairs, None, schedule)
    }

    /// The same, but the model also learns to give the embedded one's descriptors. If it does, it has
    /// that one's [`id`](Self::id), and stored templates keep their texture.
    pub fn distil(pairs: &[MatedPair], schedule: &Schedule) -> Result<Self> {
        Self::fit(pairs, Some(&texture_teacher()), schedule)
    }

    fn fit(pairs: &[MatedPair], teacher: Option<&Self>, schedule: &Schedule) -> Result<Self> {
        pairs
            .iter()
            .try_for_each(|pair| check_minutiae(pair.mates.as_flattened()))?;
        let pairs: Vec<_> = pairs.iter().filter(|pair| !pair.mates.is_empty()).collect();
        if pairs.iter().all(|pair| pair.finger == pairs[0].finger) {
            return Err(Error::InsufficientData(
                "mates from two fingers at least are needed".into(),
            ));
        }
        let mut rng = Rng::with_seed(schedule.seed);
        let warps: Vec<Grid> = (0..WARPS).map(|_| warped_grid(&mut rng)).collect();
        let new_scene = |rng: &mut Rng| Scene::new(pairs[rng.usize(..pairs.len())], rng);
        let mut scenes: Vec<Scene> = (0..SCENES).map(|_| new_scene(&mut rng)).collect();
        let inputs = DESIGN.architecture.inputs();
        let mut patches = vec![0.0; 2 * PLACES * inputs];
        let mut trainer = Trainer::new(
            FloatNetwork::new(DESIGN.architecture, &mut rng),
            schedule.steps,
            RATE,
        );
        schedule.run(|| {
            scenes.rotate_left(NEW_SCENES);
            scenes[SCENES - NEW_SCENES..].fill_with(|| new_scene(&mut rng));
            let (first, second) = patches.split_at_mut(PLACES * inputs);
            let samples = first
                .chunks_mut(inputs)
                .zip(second.chunks_mut(inputs))
                .zip(scenes.iter().cycle());
            let places: Vec<Place> = samples
                .map(|(views, scene)| scene.sample(&warps, &mut rng, views.into()))
                .collect();
            let is_rival =
                |i: usize, j: usize| places[i].differs_from(&places[j], i % SCENES == j % SCENES);
            trainer.step(&patches, |outputs, slopes| {
                let apart =
                    contrastive_loss(outputs, TEXTURE_LENGTH, TEMPERATURE, is_rival, slopes);
                let taught = teacher.map(|teacher| {
                    taught_loss(&teacher.network.network, &patches, outputs, slopes)
                });
                apart + taught.unwrap_or(0.0)
            })
        })?;
        let network = PatchNetwork::new(trainer.finish().quantised(&patches), DESIGN.spacing);
        let teacher = teacher
            .filter(|teacher| is_faithful(&network.network, &teacher.network.network, &patches));
        Self::new(network, teacher.map(Self::id))
    }
}

/// The patch's grid, bent as skin bends.
fn warped_grid(rng: &mut Rng) -> Grid {
    let strength = between(rng, 0.2, 1.0);
    let [across, down]: [[f32; 5]; 2] =
        std::array::from_fn(|_| std::array::from_fn(|_| strength * bell(rng)));
    let shift = |[a, b, c, d, e]: [f32; 5], u: f32, v: f32| {
        0.06 * (a * u + b * v) + 0.0007 * (c * u * u + d * u * v + e * v * v)
    };
    Grid::new(
        DESIGN
            .grid()
            .points()
            .map(|(u, v)| (u + shift(across, u, v), v + shift(down, u, v))),
    )
}

/// A degraded copy of a pair.
struct Scene<'a> {
    ridges: [Ridges; 2],
    finger: &'a str,
    mates: Vec<[Minutia; 2]>,
}

/// Where a sample was taken.
struct Place<'a> {
    finger: &'a str,
    is_mirrored: bool,
    centre: Minutia,
}

impl Place<'_> {
    fn differs_from(&self, other: &Self, same_scene: bool) -> bool {
        self.is_mirrored != other.is_mirrored
            || self.finger != other.finger
            || same_scene && !self.centre.is_near(&other.centre, RIVAL_PIXELS, 90.0)
    }
}

impl<'a> Scene<'a> {
    fn new(pair: &MatedPair<'a>, rng: &mut Rng) -> Self {
        let mut mates = pair.mates.clone();
        let ridges = [0, 1].map(|side| {
            if rng.f32() < CLEAN_SHARE {
                return Ridges::new(pair.images[side]);
            }
            let (image, cut) = pair.images[side].degraded(between(rng, 0.3, 1.0), rng);
            let is_left = |mate: &[Minutia; 2]| {
                cut.is_none_or(|cut| cut.depth(mate[side].x, mate[side].y) > 0.0)
            };
            if !mates.iter().any(is_left) {
                return Ridges::new(pair.images[side]);
            }
            mates.retain(is_left);
            Ridges::new(&image)
        });
        Self {
            ridges,
            finger: pair.finger,
            mates,
        }
    }

    /// Writes two views of one random place.
    fn sample(&self, warps: &[Grid], rng: &mut Rng, views: [&mut [f32]; 2]) -> Place<'a> {
        let mate = self.mates[rng.usize(..self.mates.len())];
        // Mirroring, rescaling, reversing or moving both views alike makes a place never seen.
        let (is_mirrored, scale) = (rng.bool(), (0.1 * bell(rng)).exp());
        let moves = rng.f32() < MOVED_SHARE;
        let offset = if moves {
            (12.0 * bell(rng), 12.0 * bell(rng))
        } else {
            (0.0, 0.0)
        };
        let reversal = if moves && rng.bool() { 180.0 } else { 0.0 };
        let mut centre = mate[0];
        for ((ridges, minutia), view) in self.ridges.iter().zip(mate).zip(views) {
            let origin = ridges
                .frame(&minutia)
                .point(offset.0 + 1.5 * bell(rng), offset.1 + 0.8 * bell(rng));
            let direction = minutia.direction + Angle::from_degrees(reversal + 2.5 * bell(rng));
            let frame = Frame::new(origin, direction)
                .scaled(scale, if is_mirrored { -scale } else { scale });
            ridges.sample(&warps[rng.usize(..warps.len())], &frame, view);
            centre = Minutia::new(origin.0, origin.1, direction);
        }
        Place {
            finger: self.finger,
            is_mirrored,
            centre,
        }
    }
}
