//! Training the keypoints' descriptor on places that two impressions share.

use std::borrow::Cow;

use fastrand::Rng;
use num_complex::Complex32;

use super::fingers::{Finger, Overlay, Population, any};
use super::sensor::{Faults, worn};
use crate::error::Result;
use crate::geometry::Pose;
use crate::image::{Frame, Grid, Ridges, WAVE_LIMIT};
use crate::nn::Activation::{Linear, Magnitude, Relu};
use crate::nn::{Architecture, Layer, PatchDesign, PatchNetwork};
use crate::touch::keypoints::{DENSE_SPACING, KeypointModel, LENGTH, MARGIN};
use crate::touch::ridge_map::RidgeMap;
use crate::train::augment::{any_direction, bell, between, log_between, scatter};
use crate::train::nn::{FloatNetwork, Trainer, contrastive_loss};
use crate::train::schedule::Schedule;

const DESIGN: PatchDesign = PatchDesign {
    architecture: Architecture {
        side: 28,
        channels: 1,
        input_limit: WAVE_LIMIT,
        layers: Cow::Borrowed(&[
            Layer::new(8, 4, 64, Magnitude),
            Layer::new(3, 1, 48, Relu),
            Layer::new(2, 1, 64, Relu),
            Layer::new(3, 1, LENGTH, Linear),
        ]),
    },
    spacing: 1.9,
};
/// Places in a batch, each seen twice.
const PLACES: usize = 448;
const SCENES: usize = 64;
const RATE: f32 = 0.025;
const TEMPERATURE: f32 = 0.07;
/// Places closer than this, in pixels, are too alike to count as rivals.
const RIVAL_PIXELS: f32 = 7.5;
/// Two views are of one ridge if they lie this near each other across it.
const SAME_RIDGE: f32 = 3.0;
/// The share of views that a touch's border cuts, for each of two borders.
const CUT_SHARE: f32 = 0.35;
const TRIES: usize = 20;

impl KeypointModel {
    /// The steps that the embedded model was trained for.
    pub(crate) const STEPS: usize = 8000;

    pub(crate) fn train(population: &Population, schedule: &Schedule) -> Result<Self> {
        let (rng, grid) = (&mut Rng::with_seed(schedule.seed), DESIGN.grid());
        let mut scenes = Vec::from_iter((0..SCENES).map(|_| Scene::new(population, rng)));
        let inputs = DESIGN.architecture.inputs();
        let mut patches = vec![0.0; 2 * PLACES * inputs];
        let mut trainer = Trainer::new(
            FloatNetwork::new(DESIGN.architecture, rng),
            schedule.steps,
            RATE,
        );
        schedule.run(|| {
            scenes.rotate_left(1);
            scenes[SCENES - 1] = Scene::new(population, rng);
            let (first, second) = patches.split_at_mut(PLACES * inputs);
            let samples = first
                .chunks_mut(inputs)
                .zip(second.chunks_mut(inputs))
                .zip(scenes.iter().cycle());
            let places = Vec::from_iter(
                samples.map(|(views, scene)| scene.sample(&grid, views.into(), rng)),
            );
            let is_rival = |i: usize, j: usize| match i % SCENES == j % SCENES {
                true => (places[i] - places[j]).norm_sqr() > RIVAL_PIXELS.powi(2),
                false => !std::ptr::eq(scenes[i % SCENES].finger, scenes[j % SCENES].finger),
            };
            trainer.step(&patches, |outputs, slopes| {
                contrastive_loss(outputs, LENGTH, TEMPERATURE, is_rival, slopes)
            })
        })?;
        Ok(Self {
            network: PatchNetwork::new(trainer.finish().quantised(&patches), DESIGN.spacing),
        })
    }
}

/// Two impressions, each worn in its own way.
struct Scene<'a> {
    finger: &'a Finger,
    overlay: &'a Overlay,
    maps: [RidgeMap; 2],
    scale: f32,
}

impl<'a> Scene<'a> {
    fn new(population: &'a Population, rng: &mut Rng) -> Self {
        let finger = any(&population.sensors[population.any_sensor(rng)], rng);
        let overlay = any(&finger.overlays, rng);
        let maps = overlay.between.map(|impression| {
            let mut image = worn(&finger.impressions[impression].image, 0.5, rng);
            if rng.f32() < 0.12 {
                image = Cow::Owned(Faults::new((image.width(), image.height()), rng).over(&image));
            }
            RidgeMap::new(Ridges::new(&image).wave)
        });
        let scale = if rng.f32() < 0.25 {
            log_between(rng, 0.75, 1.5)
        } else {
            (0.08 * bell(rng)).exp()
        };
        Self {
            finger,
            overlay,
            maps,
            scale,
        }
    }

    /// A keypoint of the first impression, and one that the second would have near it.
    fn keypoints(&self, rng: &mut Rng) -> [Pose; 2] {
        let (warp, reach) = (&self.overlay.warp, 0.6 * DENSE_SPACING * self.scale);
        let mut fallback = None;
        for _ in 0..TRIES {
            let at = any(&self.overlay.sure, rng) + scatter(rng) * 4.0;
            fallback = Some(at);
            let Some(first) = self.maps[0].crest_near(at) else {
                continue;
            };
            let carried = warp.carry_pose(&first);
            let Some(mut second) =
                self.maps[1].crest_near(carried.at + carried.heading * between(rng, -reach, reach))
            else {
                continue;
            };
            let seen = carried.sees(&second);
            if seen.at.im.abs() < SAME_RIDGE && seen.heading.re.abs() > 0.9 {
                second.heading *= seen.heading.re.signum();
                return [first, second];
            }
        }
        let first = self.maps[0].pose(fallback.unwrap_or_default());
        [first, warp.carry_pose(&first)]
    }

    /// Writes two views of one random place, and gives the place.
    fn sample(&self, grid: &Grid, views: [&mut [f32]; 2], rng: &mut Rng) -> Complex32 {
        let poses = self.keypoints(rng);
        // Mirroring or reversing both views alike makes a place never seen.
        let [along, across] = [(); 2].map(|()| if rng.bool() { self.scale } else { -self.scale });
        for ((map, pose), view) in self.maps.iter().zip(poses).zip(views) {
            let heading = pose.heading * Complex32::cis(0.03 * bell(rng));
            let [long, wide] = [(); 2].map(|()| 1.0 + 0.025 * bell(rng));
            map.wave.sample(
                grid,
                &Frame::at(&Pose { heading, ..pose }).scaled(along * long, across * wide),
                view,
            );
            let outward = any_direction(rng);
            for outward in [outward, outward * Complex32::I] {
                if rng.f32() < CUT_SHARE {
                    let border = between(rng, MARGIN - 3.0, 30.0);
                    for (value, (u, v)) in view.iter_mut().zip(grid.points()) {
                        *value *= (border - u * outward.re - v * outward.im).clamp(0.0, 1.0);
                    }
                }
            }
        }
        poses[0].at
    }
}
