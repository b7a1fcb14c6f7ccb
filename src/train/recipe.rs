//! How each embedded model is made.

use super::data::TrainingData;
use super::matcher::{ScoreFit, mated_pairs};
use super::schedule::Schedule;
use super::touch::Population;
use super::verifier::{FusedTraining, GaborTraining, WedgeTraining};
use crate::capture::Finder;
use crate::dataset::is_kept_aside;
use crate::engine::Models;
use crate::error::Result;
use crate::matching::{Basis, GeometryModel, ScoreModel, TextureModel};
use crate::touch::{KeypointModel, RidgeJudge, TouchScores};
use crate::verify::{ConvVerifier, FusedVerifier, GaborVerifier, WedgeVerifier};

/// One of the embedded models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipe {
    /// The network that finds the fingers in an image.
    Finder,
    /// The default verifier, which also corrects.
    Verifier,
    /// The matcher's descriptor for minutiae alone.
    Geometry,
    /// The scores and quality of templates of minutiae alone.
    GeometryScores,
    /// The descriptor of the ridges around a minutia.
    Texture,
    /// The scores and quality of templates with texture.
    TextureScores,
    /// The descriptor that finds where a touch lies on a finger.
    Keypoints,
    /// The network that says whether aligned ridges are the same skin.
    RidgeJudge,
    /// The scores of a touch against a whole finger.
    TouchScores,
    /// The verifier of wedge energies and a 180-10-1 network.
    Wedge,
    /// The verifier of a Gabor expansion and a Bayes classifier.
    Gabor,
    /// The verifier that sees the features of both.
    Fused,
}

/// How a [`Recipe`] is run. The default is that of the embedded model.
#[derive(Clone, Copy, Default)]
pub struct RecipeOptions<'a> {
    /// The same seed and data give the same model.
    pub seed: u64,
    /// The number of batches, in place of the recipe's own. The published verifiers have none.
    pub steps: Option<usize>,
    /// Whether the scores search for better tolerances first.
    pub refit_tolerances: bool,
    /// Whether the verifier and the descriptors learn from no teacher. The descriptors then get ids of their own.
    pub afresh: bool,
    /// Called after each step with the steps done, the steps in all and the batch's loss.
    pub progress: Option<&'a dyn Fn(usize, usize, f32)>,
}

impl RecipeOptions<'_> {
    fn scheduled<T>(&self, usual_steps: usize, train: impl FnOnce(&Schedule) -> T) -> T {
        let steps = self.steps.unwrap_or(usual_steps);
        let report = |done, loss| {
            self.progress
                .iter()
                .for_each(|report| report(done, steps, loss))
        };
        train(&Schedule {
            steps,
            seed: self.seed,
            progress: Some(&report),
        })
    }
}

impl Recipe {
    /// Each comes after those that it is fitted to.
    pub const ALL: [Self; 12] = [
        Self::Finder,
        Self::Verifier,
        Self::Geometry,
        Self::GeometryScores,
        Self::Texture,
        Self::TextureScores,
        Self::Keypoints,
        Self::RidgeJudge,
        Self::TouchScores,
        Self::Wedge,
        Self::Gabor,
        Self::Fused,
    ];

    /// What `minutia train` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finder => "finder",
            Self::Verifier => "verifier",
            Self::Geometry => "geometry",
            Self::GeometryScores => "geometry-scores",
            Self::Texture => "texture",
            Self::TextureScores => "texture-scores",
            Self::Keypoints => "keypoints",
            Self::RidgeJudge => "ridge-judge",
            Self::TouchScores => "touch-scores",
            Self::Wedge => "wedge",
            Self::Gabor => "gabor",
            Self::Fused => "fused",
        }
    }

    /// Its file in a folder of models.
    pub fn file_name(self) -> String {
        format!("{}.model", self.name().replace('-', "_"))
    }

    /// Whether it needs an extractor's candidates in the data.
    pub fn needs_candidates(self) -> bool {
        !matches!(
            self,
            Self::Finder
                | Self::Verifier
                | Self::Texture
                | Self::Keypoints
                | Self::RidgeJudge
                | Self::TouchScores
        )
    }

    /// The networks that its scores are fitted to.
    pub(super) fn fitted_to(self) -> &'static [Self] {
        match self {
            Self::GeometryScores => &[Self::Geometry],
            Self::TextureScores => &[Self::Texture],
            Self::TouchScores => &[Self::Keypoints, Self::RidgeJudge],
            _ => &[],
        }
    }

    /// Trains the model on one thread, and returns its file's bytes. `models` are those that come
    /// before it. Only the scores see the fingers kept aside, which no descriptor has seen.
    pub fn train(
        self,
        data: &TrainingData,
        models: &Models,
        options: &RecipeOptions,
    ) -> Result<Vec<u8>> {
        let balanced = || {
            let mut prints = data.balanced_prints();
            prints.retain(|print| !is_kept_aside(&print.finger));
            prints
        };
        let scores = |basis| {
            let what = ScoreFit {
                basis,
                refit_tolerances: options.refit_tolerances,
            };
            let prints = data.matcher_prints(models, basis);
            options.scheduled(ScoreModel::STEPS, |schedule| {
                ScoreModel::fit(&prints, models, what, schedule)
            })
        };
        let seed = options.seed;
        Ok(match self {
            Self::Finder => options
                .scheduled(Finder::STEPS, |schedule| {
                    Finder::train(&balanced(), schedule)
                })?
                .to_bytes(),
            Self::Verifier => options
                .scheduled(ConvVerifier::STEPS, |schedule| match options.afresh {
                    true => ConvVerifier::train(&balanced(), schedule),
                    false => ConvVerifier::distil(&balanced(), schedule),
                })?
                .to_bytes(),
            Self::Geometry => {
                let mut prints = data.matcher_prints(models, Basis::Minutiae);
                prints.retain(|print| !is_kept_aside(&print.finger));
                options
                    .scheduled(GeometryModel::STEPS, |schedule| match options.afresh {
                        true => GeometryModel::train(&prints, schedule),
                        false => GeometryModel::distil(&prints, schedule),
                    })?
                    .to_bytes()
            }
            Self::GeometryScores => scores(Basis::Minutiae)?.to_bytes(),
            Self::Texture => {
                let prints = balanced();
                let pairs = mated_pairs(&prints);
                options
                    .scheduled(TextureModel::STEPS, |schedule| match options.afresh {
                        true => TextureModel::train(&pairs, schedule),
                        false => TextureModel::distil(&pairs, schedule),
                    })?
                    .to_bytes()
            }
            Self::TextureScores => scores(Basis::Texture)?.to_bytes(),
            Self::Keypoints => {
                let population = Population::new(&data.sets, |finger| !is_kept_aside(finger))?;
                options
                    .scheduled(KeypointModel::STEPS, |schedule| {
                        KeypointModel::train(&population, schedule)
                    })?
                    .to_bytes()
            }
            Self::RidgeJudge => {
                let population = Population::new(&data.sets, |finger| !is_kept_aside(finger))?
                    .with_generated()?;
                let earlier = (models.finder(), models.keypoints());
                options
                    .scheduled(RidgeJudge::STEPS, |schedule| {
                        RidgeJudge::train(&population, earlier, schedule)
                    })?
                    .to_bytes()
            }
            Self::TouchScores => {
                let population = Population::new(&data.sets, |_| true)?.with_generated()?;
                options
                    .scheduled(TouchScores::STEPS, |schedule| {
                        TouchScores::fit(&population, models, schedule)
                    })?
                    .to_bytes()
            }
            Self::Wedge => {
                let mut training = WedgeTraining::default();
                training.network.seed = seed;
                WedgeVerifier::train(&data.fitting_prints(), &training)?.to_bytes()
            }
            Self::Gabor => {
                let training = GaborTraining {
                    seed,
                    ..GaborTraining::default()
                };
                GaborVerifier::train(&data.fitting_prints(), &training)?.to_bytes()
            }
            Self::Fused => {
                let mut training = FusedTraining::default();
                training.network.seed = seed;
                FusedVerifier::train(&data.fitting_prints(), &training)?.to_bytes()
            }
        })
    }
}

/// `start`, trained further on all of `data`, with no fingers kept aside.
pub fn fine_tune(
    start: &ConvVerifier,
    data: &TrainingData,
    options: &RecipeOptions,
) -> Result<ConvVerifier> {
    options.scheduled(ConvVerifier::FINE_TUNING_STEPS, |schedule| {
        start.fine_tuned(&data.balanced_prints(), schedule)
    })
}
