//! The built-in extractor on real prints. `--nocapture` shows the figures of `docs/extraction.md`.
#![cfg(feature = "image-files")]

mod data;

use std::sync::LazyLock;

use minutia::dataset::Set;
use minutia::evaluate::ErrorRates;
use minutia::image::Turn;
use minutia::verify::{ConvVerifier, LabelledPrint, Verifier, label};
use minutia::{Angle, Error, Image, Template};

static SETS: LazyLock<Vec<(Set, Vec<Template>)>> = LazyLock::new(|| {
    let sets = data::sets(&data::root().unwrap(), "test", "mindtct").unwrap();
    let with_templates = |set| {
        let templates = templates(&set, Image::clone);
        (set, templates)
    };
    sets.into_iter().map(with_templates).collect()
});

fn templates(set: &Set, change: impl Fn(&Image) -> Image) -> Vec<Template> {
    set.prints
        .iter()
        .map(|print| Template::from_image(&change(&print.image)).unwrap())
        .collect()
}

fn prints() -> impl Iterator<Item = (&'static LabelledPrint, &'static Template)> {
    SETS.iter()
        .flat_map(|(set, templates)| set.prints.iter().zip(templates))
}

/// The mean EER in percent and the mean genuine score, with the earlier print of each pair changed.
fn with_probes(change: impl Fn(&Image) -> Image) -> (f64, f64) {
    let (mut eer, mut genuine) = (0.0, Vec::new());
    for (set, references) in &*SETS {
        let probes = templates(set, &change);
        let pairs = (0..probes.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let trial = |(a, b): (usize, usize)| {
            (
                probes[a].score(&references[b]).unwrap(),
                set.prints[a].finger == set.prints[b].finger,
            )
        };
        let trials: Vec<_> = pairs.map(trial).collect();
        genuine.extend(
            trials
                .iter()
                .filter(|trial| trial.1)
                .map(|trial| f64::from(trial.0)),
        );
        eer += 100.0 * ErrorRates::new(trials).unwrap().eer() / SETS.len() as f64;
    }
    (eer, genuine.iter().sum::<f64>() / genuine.len() as f64)
}

fn percent(flags: impl IntoIterator<Item = bool>) -> f64 {
    let flags = Vec::from_iter(flags);
    100.0 * flags.iter().filter(|&&flag| flag).count() as f64 / flags.len() as f64
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn it_finds_the_reference_minutiae() {
    let (mut found, mut genuine) = (Vec::new(), Vec::new());
    for (print, template) in prints() {
        let (ours, dpi) = (template.minutiae(), print.image.dpi());
        let sure = print.reference.iter().filter(|m| m.quality >= 0.6);
        found.extend(sure.map(|m| ours.iter().any(|our| label(our, &[*m], dpi) == Some(true))));
        genuine.extend(
            ours.iter()
                .filter_map(|our| label(our, &print.reference, dpi)),
        );
    }
    let (recall, precision) = (percent(found), percent(genuine));
    println!("recall {recall:.1}%, precision {precision:.1}%");
    assert!(recall > 90.0 && precision > 80.0);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn minutiae_come_back_after_quarter_turns_of_even_and_odd_sizes() {
    let mut returned = Vec::new();
    for (index, (LabelledPrint { image, .. }, _)) in prints().enumerate() {
        let image = image
            .cropped(
                0,
                0,
                image.width() - index % 2,
                image.height() - index / 2 % 2,
            )
            .unwrap();
        let quarters = 1 + index as i32 % 3;
        let turn = Turn::new(&image, Angle::from_degrees(90.0 * quarters as f32));
        let turned = Template::from_image(&image.quarter_turned(quarters)).unwrap();
        for minutia in Template::from_image(&image).unwrap().minutiae() {
            returned.push(
                turned
                    .minutiae()
                    .iter()
                    .any(|m| m.is_near(&turn.forward(minutia), 1.0, 2.0)),
            );
        }
    }
    let share = percent(returned);
    println!("{share:.2}% come back within 1 px and 2 degrees");
    assert!(share >= 99.0);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn other_angles_resolutions_and_negatives_match_as_well() {
    let (usual_eer, usual_score) = with_probes(Image::clone);
    let check = |name: String, (eer, score): (f64, f64)| {
        let change = 100.0 * (score / usual_score - 1.0);
        println!("{name}: EER {eer:.2}% for {usual_eer:.2}%, mean genuine score {change:+.2}%");
        assert!(eer <= usual_eer + 0.5);
        change
    };
    for degrees in [15.0, 30.0, 45.0] {
        let turned = with_probes(|image| image.rotated(Angle::from_degrees(degrees)).unwrap());
        assert!(check(format!("{degrees} degrees"), turned).abs() <= 3.0);
    }
    for dpi in [350.0, 1000.0] {
        check(
            format!("{dpi} dpi"),
            with_probes(|image| image.rescaled(dpi).unwrap()),
        );
    }
    check("negative".into(), with_probes(Image::inverted));
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn what_is_not_a_print_shows_no_finger_and_keeps_no_candidates() {
    for name in ["black", "white", "gradient", "random_rects"] {
        let image =
            Image::open(data::root().unwrap().join(format!("not-prints/{name}.png"))).unwrap();
        assert!(
            matches!(Template::from_image(&image), Err(Error::NoFinger)),
            "{name}"
        );
        let candidates = minutia_nbis::mindtct(&image).unwrap();
        assert_eq!(
            ConvVerifier::embedded()
                .verify(&image, &candidates)
                .unwrap(),
            [],
            "{name}"
        );
    }
}
