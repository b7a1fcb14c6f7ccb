//! The convolutional verifier and the texture descriptor.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use minutia::Template;
use minutia::dataset::is_kept_aside;
use minutia::learn::Schedule;
use minutia::matching::{MatedPair, TextureModel};
use minutia::verify::{ConvVerifier, LabelledPrint};

use super::common::Common;
use crate::inputs;
use crate::progress::with_spinner;

/// A set with fewer prints is shown twice, so that its sensor is not drowned out.
const SMALL_SET: usize = 100;
/// Impressions that the geometric matcher scores below this are too doubtful to learn from.
const LEAST_SCORE: f32 = 30.0;
/// Each print is paired this often with other impressions, and this often with itself.
const OTHER_PAIRS: usize = 7;
const OWN_PAIRS: usize = 2;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    common: Common,
    /// The number of batches [default: as for the embedded model, or 500 to fine-tune].
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
}

#[derive(clap::Args)]
pub struct VerifierOptions {
    #[command(flatten)]
    options: Options,
    /// Start from the embedded model, or from FILE, and keep no fingers aside.
    #[arg(long, value_name = "FILE")]
    fine_tune: Option<Option<PathBuf>>,
}

pub fn verifier(VerifierOptions { options, fine_tune }: &VerifierOptions) -> Result<()> {
    let start = match fine_tune {
        Some(Some(path)) => Some(inputs::model(path, ConvVerifier::from_bytes)?),
        Some(None) => Some(ConvVerifier::embedded().clone()),
        None => None,
    };
    let prints = options.prints(start.is_none())?;
    let model = match start {
        Some(start) => options.run(ConvVerifier::FINE_TUNING_STEPS, |schedule| {
            start.fine_tuned(&prints, schedule)
        }),
        None => options.run(ConvVerifier::STEPS, |schedule| {
            ConvVerifier::train(&prints, schedule)
        }),
    };
    options.common.save(&model?.to_bytes())
}

pub fn texture(options: &Options) -> Result<()> {
    let prints = options.prints(true)?;
    let pairs = with_spinner("pairing minutiae", || mated_pairs(&prints))?;
    let model = options.run(TextureModel::STEPS, |schedule| {
        TextureModel::train(&pairs, schedule)
    })?;
    options.common.save(&model.to_bytes())
}

impl Options {
    fn prints(&self, keep_aside: bool) -> Result<Vec<LabelledPrint>> {
        let sets = self.common.sets(false)?;
        let mut prints = Vec::new();
        for set in &sets {
            for _ in 0..if set.prints.len() < SMALL_SET { 2 } else { 1 } {
                prints.extend(
                    set.prints
                        .iter()
                        .filter(|print| !(keep_aside && is_kept_aside(&print.finger)))
                        .cloned(),
                );
            }
        }
        Ok(prints)
    }

    /// Runs `train` under a progress bar.
    fn run<T>(
        &self,
        usual_steps: usize,
        train: impl FnOnce(&Schedule) -> minutia::Result<T>,
    ) -> Result<T> {
        let steps = self.steps.unwrap_or(usual_steps);
        let bar = ProgressBar::new(steps as u64).with_style(ProgressStyle::with_template(
            "{wide_bar} {pos}/{len} {eta} {msg}",
        )?);
        let progress = |done: usize, loss: f32| {
            bar.set_position(done as u64);
            bar.set_message(format!("loss {loss:.3}"));
        };
        Ok(train(&Schedule {
            steps,
            seed: self.common.seed,
            progress: Some(&progress),
        })?)
    }
}

/// The minutiae that impressions of one finger share, as the geometric matcher pairs them.
fn mated_pairs(prints: &[LabelledPrint]) -> Result<Vec<MatedPair<'_>>> {
    let with_template = |print| Some((print, template_of(print)?));
    let prints: Vec<(&LabelledPrint, Template)> = prints.iter().filter_map(with_template).collect();
    let mut pairs = Vec::new();
    for (a, first) in &prints {
        let mut others = Vec::new();
        for (b, second) in prints
            .iter()
            .filter(|(b, _)| b.finger == a.finger && b.image != a.image)
        {
            let comparison = first.compare(second)?;
            if comparison.score >= LEAST_SCORE {
                let mates = comparison
                    .pairs
                    .iter()
                    .map(|&(i, j)| [first.minutiae()[i], second.minutiae()[j]])
                    .collect();
                others.push(MatedPair {
                    images: [&a.image, &b.image],
                    finger: &a.finger,
                    mates,
                });
            }
        }
        pairs.extend(
            others
                .iter()
                .cycle()
                .take(OTHER_PAIRS.max(others.len()))
                .cloned(),
        );
        let mates = a.reference.iter().map(|&minutia| [minutia; 2]).collect();
        pairs.extend(std::iter::repeat_n(
            MatedPair {
                images: [&a.image; 2],
                finger: &a.finger,
                mates,
            },
            OWN_PAIRS,
        ));
    }
    Ok(pairs)
}

fn template_of(print: &LabelledPrint) -> Option<Template> {
    Template::from_minutiae(&print.reference, print.image.dpi()).ok()
}
