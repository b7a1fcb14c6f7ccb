//! Frozen models that training learns from.
//!
//! No recipe reads the embedded model that it replaces, so a second rebuild gives the same bytes.

use std::sync::LazyLock;

use crate::engine::{Engine, Models};
use crate::matching::{GeometryModel, ScoreModel, TextureModel};
use crate::nn::Network;
use crate::train::nn::cosine_loss;

/// The weight of agreeing with a teacher, beside 1 for telling places apart.
const TEACHER_WEIGHT: f32 = 4.0;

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
    let (size, width) = (
        teacher.architecture.inputs(),
        teacher.architecture.outputs(),
    );
    let input =
        |index: usize, values: &mut [f32]| values.copy_from_slice(&inputs[index * size..][..size]);
    cosine_loss(
        outputs,
        &teacher.run(inputs.len() / size, input),
        width,
        TEACHER_WEIGHT,
        slopes,
    )
}
