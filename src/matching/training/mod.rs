//! Rebuilding the matcher's embedded models. The `train` example shows how.

mod geometry;
mod harm;
mod mates;
mod networks;
mod population;
mod quantiles;
mod scores;
mod trials;

pub use geometry::{GEOMETRY_STEPS, train_geometry};
pub use population::Extract;
pub use scores::{SCORE_STEPS, fit_scores};

use super::Template;
use crate::image::Image;

/// One image of a finger, as several extractors saw it.
#[derive(Clone, Debug)]
pub struct TrainingPrint {
    /// The image.
    pub image: Image,
    /// Only prints of one sensor are compared.
    pub sensor: String,
    /// The same for all impressions of one finger, and for no other.
    pub finger: String,
    /// The minutiae taken as true; their quality is the labeller's confidence.
    pub reference: Template,
    /// What each extractor found, in the same order for all prints; none where it found too little.
    pub found: Vec<Option<Template>>,
}

/// The pairs of prints from one sensor, of one finger or of different ones.
fn pairs_of(prints: &[TrainingPrint], genuine: bool) -> Vec<[usize; 2]> {
    let all = (0..prints.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
    let is_wanted = |&[a, b]: &[usize; 2]| {
        prints[a].sensor == prints[b].sensor && (prints[a].finger == prints[b].finger) == genuine
    };
    all.filter(is_wanted).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use crate::learn::Schedule;
    use crate::matching::Basis;
    use crate::matching::geometry::GeometryModel;
    use crate::matching::scorer::Scorer;
    use crate::synthetic::Finger;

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
    fn training_lowers_the_loss_repeats_from_its_seed_and_gives_models_that_open() {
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
        GeometryModel::from_bytes(&train_geometry(&prints, &schedule(16)).unwrap()).unwrap();
        assert!(has_learnt());
        let fit = || {
            fit_scores(
                &prints,
                Basis::Minutiae,
                &|_| Err(Error::NoFinger),
                &schedule(60),
            )
        };
        let bytes = fit().unwrap();
        assert!(has_learnt() && Scorer::from_bytes(Basis::Minutiae, &bytes).is_ok());
        assert_eq!(bytes, fit().unwrap());
    }

    #[test]
    fn too_few_prints_are_a_reason() {
        let schedule = Schedule::new(1, 1);
        for prints in [prints(0), prints(1)] {
            let fit = |basis| fit_scores(&prints, basis, &|_| Err(Error::NoFinger), &schedule);
            for result in [
                train_geometry(&prints, &schedule),
                fit(Basis::Minutiae),
                fit(Basis::Texture),
            ] {
                assert!(matches!(result, Err(Error::InsufficientData(_))));
            }
        }
    }
}
