//! Frozen models that training learns from.
//!
//! No recipe reads the embedded model that it replaces, so the manifest's command gives its bytes again.

use std::sync::LazyLock;

use crate::engine::{Engine, Models};
use crate::matching::{GeometryModel, ScoreModel, TextureModel};
use crate::nn::Network;
use crate::train::nn::cosine_loss;
use crate::verify::ConvVerifier;

/// The weight of agreeing with a teacher, beside 1 for telling places apart.
const TEACHER_WEIGHT: f32 = 4.0;
/// A student whose mean cosine with its teacher is lower cannot stand in for it.
const FAITHFUL_COSINE: f32 = 0.8;

macro_rules! teacher {
    ($model:ty, $file:literal) => {
        <$model>::from_bytes(include_bytes!(concat!("../../models/teachers/", $file)))
            .expect("the teacher is whole")
    };
}

/// The model whose descriptors stored templates hold.
pub(super) fn texture_teacher() -> TextureModel {
    teacher!(TextureModel, "texture.model")
}

/// The model whose descriptors the codes of stored galleries come from.
pub(super) fn geometry_teacher() -> &'static GeometryModel {
    labeller().models().geometry()
}

/// Verifiers that were trained apart, so that their mean errs less than either.
pub(super) fn verifier_teachers() -> Vec<ConvVerifier> {
    vec![
        teacher!(ConvVerifier, "verifier_1.model"),
        teacher!(ConvVerifier, "verifier_2.model"),
    ]
}

/// Pairs the reference minutiae of two impressions, to say which places are the same skin.
pub(super) fn labeller() -> &'static Engine {
    static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
        let models = Models::EMBEDDED
            .with_geometry(teacher!(GeometryModel, "geometry.model"))
            .with_scores(teacher!(ScoreModel, "geometry_scores.model"));
        Engine::new(models).expect("its scores were fitted to its descriptors")
    });
    &ENGINE
}

/// The loss of a student's `outputs` against what `teacher` gives for the same `inputs`. It adds
/// to the `slopes`.
pub(super) fn taught_loss(
    teacher: &Network,
    inputs: &[f32],
    outputs: &[f32],
    slopes: &mut [f32],
) -> f32 {
    let (targets, width) = (outputs_of(teacher, inputs), teacher.architecture.outputs());
    cosine_loss(outputs, &targets, width, TEACHER_WEIGHT, slopes)
}

/// Whether `student` has learnt enough on these `inputs` to take the id of `teacher`.
pub(super) fn is_faithful(student: &Network, teacher: &Network, inputs: &[f32]) -> bool {
    let outputs = outputs_of(student, inputs);
    let loss = taught_loss(teacher, inputs, &outputs, &mut vec![0.0; outputs.len()]);
    1.0 - loss / TEACHER_WEIGHT >= FAITHFUL_COSINE
}

pub(super) fn outputs_of(network: &Network, inputs: &[f32]) -> Vec<f32> {
    let size = network.architecture.inputs();
    network.run(inputs.len() / size, |index, values| {
        values.copy_from_slice(&inputs[index * size..][..size])
    })
}
