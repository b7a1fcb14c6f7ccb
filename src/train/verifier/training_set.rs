//! From labelled prints to the samples that a classifier learns from.

use ndarray::{Array2, Axis};

use crate::error::{Error, Result};
use crate::geometry::{Angle, Minutia};
use crate::image::{Frame, Ridges};
use crate::train::classifiers::LabelledFeatures;
use crate::verify::labels::true_minutia;
use crate::verify::published::patches::Patches;
use crate::verify::{LabelledPrint, label};

/// A twin lies up to this far from its minutia, in pixels of the wave.
const TWIN_PIXELS: f32 = 4.0;
/// One decoy is drawn for this many candidates.
const CANDIDATES_PER_DECOY: usize = 8;
/// A decoy that keeps its candidate's direction lies this far from it, in pixels of the wave.
const DECOY_PIXELS: f32 = 24.0;

/// The `features` of every labelled candidate, of its twin, and of some decoys.
pub(super) fn training_set(
    prints: &[LabelledPrint],
    seed: u64,
    width: usize,
    features: impl Fn(&Patches) -> Result<Array2<f32>>,
) -> Result<LabelledFeatures> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut rows, mut labels) = (Array2::zeros((0, width)), Vec::new());
    let mut counts = [0; 2];
    for print in prints {
        print.check()?;
        let ridges = Ridges::new(&print.image);
        let mut places = Vec::new();
        for (candidate, label) in print.candidates.iter().zip(print.labels()) {
            let Some(label) = label else { continue };
            let truth = true_minutia(candidate, &print.reference, ridges.dpi());
            let twin = twin(ridges.frame(truth.unwrap_or(candidate)), &mut rng);
            places.extend([ridges.frame(candidate), twin].map(|frame| (frame, candidate.kind)));
            labels.extend([label; 2]);
            counts[usize::from(label)] += 1;
        }
        for candidate in print.candidates.iter().step_by(CANDIDATES_PER_DECOY) {
            let decoy = decoy(&ridges, candidate, &mut rng);
            if label(&decoy, &print.reference, ridges.dpi()) == Some(false) {
                places.push((ridges.frame(&decoy), decoy.kind));
                labels.push(false);
            }
        }
        let more = features(&Patches {
            ridges: &ridges,
            places,
        })?;
        rows.append(Axis(0), more.view())
            .expect("every print has the same features");
    }
    if counts.contains(&0) {
        return Err(Error::InsufficientData(format!(
            "training needs candidates of both classes, but {} are genuine and {} false",
            counts[1], counts[0]
        )));
    }
    LabelledFeatures::new(rows, labels)
}

/// The mirror image, moved at random, so that one extractor's habits of placing are not learnt.
fn twin(frame: Frame, rng: &mut fastrand::Rng) -> Frame {
    let (u, v) = Angle::from_degrees(360.0 * rng.f32()).turn(TWIN_PIXELS * rng.f32().sqrt(), 0.0);
    Frame {
        origin: frame.point(u, v),
        ..frame.scaled(1.0, -1.0)
    }
}

/// A mistake that the training extractor does not make, though another may: a point on plain
/// ridges nearby, or any point in any direction.
fn decoy(ridges: &Ridges, candidate: &Minutia, rng: &mut fastrand::Rng) -> Minutia {
    let turn = Angle::from_degrees(360.0 * rng.f32());
    if rng.bool() {
        let (u, v) = turn.turn(DECOY_PIXELS, 0.0);
        let (x, y) = ridges.frame(candidate).point(u, v);
        let (x, y) = ridges.to_image(x, y);
        return Minutia::new(x, y, candidate.direction);
    }
    let (width, height) = ridges.image_size();
    Minutia::new(rng.f32() * width as f32, rng.f32() * height as f32, turn)
}
