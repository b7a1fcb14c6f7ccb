//! The twist's rotation estimate on real prints. `--nocapture` shows the figures.
#![cfg(feature = "image-files")]

mod data;

use minutia::dataset::Set;
use minutia::twist::{Alignment, TwistOptions};
use minutia::verify::LabelledPrint;
use minutia::{Angle, Minutia};
use minutia_nbis::mindtct;

fn test_sets() -> Vec<Set> {
    data::sets(&data::root().unwrap(), "test", "mindtct").unwrap()
}

fn pairs(set: &Set) -> impl Iterator<Item = (usize, usize)> + use<> {
    let count = set.prints.len();
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

fn align(probe: &[Minutia], reference: &LabelledPrint) -> Option<Alignment> {
    let dpi = reference.image.dpi();
    Alignment::estimate(probe, dpi, &reference.candidates, dpi).unwrap()
}

/// The mean over the test sets of the share of `cases` that hold.
fn mean_share(what: &str, cases: impl Fn(&Set) -> Vec<bool>) -> f64 {
    let share = |set: &Set| {
        let cases = cases(set);
        let share = cases.iter().filter(|&&holds| holds).count() as f64 / cases.len() as f64;
        println!("{what}, {}: {:.1}%", set.name, 100.0 * share);
        share
    };
    let sets = test_sets();
    let mean = sets.iter().map(share).sum::<f64>() / sets.len() as f64;
    println!("{what}, mean: {:.1}%", 100.0 * mean);
    mean
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_rotation_estimate_follows_a_known_turn() {
    const TURNS: [f32; 7] = [10.0, -20.0, 30.0, -45.0, 60.0, -100.0, 165.0];
    let followed = mean_share("within 5 degrees", |set| {
        let mut cases = Vec::new();
        for (index, probe) in set.prints.iter().enumerate() {
            let later = set.prints[index + 1..].iter();
            let mates = Vec::from_iter(later.filter(|print| print.finger == probe.finger));
            if mates.is_empty() {
                continue;
            }
            let turn = Angle::from_degrees(TURNS[index % TURNS.len()]);
            let turned = mindtct(&probe.image.rotated(turn).unwrap()).unwrap();
            cases.extend(mates.iter().map(|mate| {
                let both = align(&probe.candidates, mate).zip(align(&turned, mate));
                both.is_some_and(|(before, after)| {
                    before.rotation.degrees_to(after.rotation + turn) <= 5.0
                })
            }));
        }
        cases
    });
    assert!(followed >= 0.96);
}

/// No pair is twisted without support, so this bounds the share that is.
#[test]
#[ignore = "needs MINUTIA_DATA"]
fn few_pairs_have_the_support_for_a_twist() {
    let least = TwistOptions::default().min_support;
    let supported = mean_share("supported", |set| {
        let alignments = pairs(set).map(|(a, b)| align(&set.prints[a].candidates, &set.prints[b]));
        Vec::from_iter(alignments.map(|found| found.is_some_and(|found| found.support >= least)))
    });
    assert!(supported <= 0.125);
}
