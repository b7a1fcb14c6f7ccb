//! Training the matcher's descriptors, and fitting its scores.

mod dirt;
mod geometry;
mod mated_pairs;
mod mates;
mod networks;
mod population;
mod prints;
mod rolled;
mod scores;
mod small;
mod texture;
mod tolerances;
mod trials;

pub(super) use mated_pairs::mated_pairs;
pub use prints::TrainingPrint;
pub use scores::ScoreFit;
pub use texture::MatedPair;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Models;
    use crate::error::Error;
    use crate::matching::{Basis, GeometryModel, ScoreModel, Template};
    use crate::synthetic::Finger;
    use crate::train::schedule::Schedule;

    fn prints(count: u64) -> Vec<TrainingPrint> {
        let print = |n: u64| {
            let print = Finger::new(n / 2).print(n);
            let reference = Template::from_minutiae(&print.minutiae, 500.0).unwrap();
            TrainingPrint {
                image: print.image,
                sensor: "generated".into(),
                finger: (n / 2).to_string(),
                found: vec![Some(reference.clone())],
                reference,
            }
        };
        (0..count).map(print).collect()
    }

    #[test]
    fn training_lowers_the_loss_repeats_from_its_seed_and_gives_an_engine() {
        let (prints, losses) = (prints(36), std::cell::RefCell::new(Vec::new()));
        let record = |_, loss| losses.borrow_mut().push(loss);
        let schedule = |steps| Schedule {
            progress: Some(&record),
            ..Schedule::new(steps, 1)
        };
        let has_learnt = || {
            let losses = losses.take();
            losses[losses.len() - 1] < 0.8 * losses[0]
        };
        let models =
            Models::EMBEDDED.with_geometry(GeometryModel::train(&prints, &schedule(24)).unwrap());
        assert!(has_learnt());
        let fit = || {
            ScoreModel::fit(
                &prints,
                &models,
                ScoreFit::new(Basis::Minutiae),
                &schedule(60),
            )
            .unwrap()
        };
        let scores = fit();
        assert!(has_learnt());
        assert_eq!(scores.to_bytes(), fit().to_bytes());
        crate::Engine::new(models.with_scores(scores)).unwrap();
    }

    #[test]
    fn too_few_prints_are_a_reason() {
        let schedule = Schedule::new(1, 1);
        for prints in [prints(0), prints(1)] {
            let fit = |basis| {
                ScoreModel::fit(&prints, &Models::EMBEDDED, ScoreFit::new(basis), &schedule).err()
            };
            for error in [
                GeometryModel::train(&prints, &schedule).err(),
                fit(Basis::Minutiae),
                fit(Basis::Texture),
            ] {
                assert!(matches!(error, Some(Error::InsufficientData(_))));
            }
        }
    }
}
