//! What several verifiers say of a patch together, for a student to learn.

use crate::train::teachers::outputs_of;
use crate::verify::ConvVerifier;
use crate::verify::conv::{OUTPUTS, output};

/// The mean outputs of `teachers` for each of `patches` and for its mirror image.
pub(super) fn mean_outputs(teachers: &[ConvVerifier], patches: &[f32]) -> Vec<[f32; OUTPUTS]> {
    let architecture = &teachers[0].network.network.architecture;
    let mirrored = patches
        .chunks(architecture.inputs())
        .flat_map(|patch| patch.rchunks(architecture.side));
    let mirrored = Vec::from_iter(mirrored).concat();
    let mut means = vec![[0.0; OUTPUTS]; patches.len() / architecture.inputs()];
    for (view, handedness) in [(patches, 1.0), (&mirrored[..], -1.0)] {
        let mut weights = [0.5 / teachers.len() as f32; OUTPUTS];
        weights[output::ACROSS] *= handedness;
        weights[output::TURN] *= handedness;
        for teacher in teachers {
            let outputs = outputs_of(&teacher.network.network, view);
            for (mean, outputs) in means.iter_mut().zip(outputs.chunks(OUTPUTS)) {
                *mean = std::array::from_fn(|i| mean[i] + weights[i] * outputs[i]);
            }
        }
    }
    means
}

#[test]
fn the_teachers_move_a_misplaced_candidate_back() {
    use crate::verify::conv::SHIFT_UNIT;

    let print = crate::synthetic::Finger::new(1).print(1);
    let (ridges, teachers) = (
        crate::image::Ridges::new(&print.image),
        crate::train::teachers::verifier_teachers(),
    );
    let beside = |minutia: &crate::Minutia| {
        let (x, y) = ridges.frame(minutia).point(0.0, -SHIFT_UNIT);
        ridges.patch(
            teachers[0].network.grid(),
            &crate::Minutia { x, y, ..*minutia },
        )
    };
    let patches = Vec::from_iter(print.minutiae.iter().flat_map(beside));
    let mut shifts = Vec::from_iter(
        mean_outputs(&teachers, &patches)
            .iter()
            .map(|outputs| outputs[output::ACROSS]),
    );
    shifts.sort_by(f32::total_cmp);
    assert!((shifts[shifts.len() / 2] - 1.0).abs() < 0.4, "{shifts:?}");
}
