//! The preprocessing audit on real prints. `--nocapture` shows the figures.
#![cfg(feature = "image-files")]

mod data;
mod processing;

use minutia::evaluate::{AdjustmentMap, Audit, Change, confirm};
use minutia::verify::LabelledPrint;
use minutia::{Angle, Image, Minutia, Template};
use minutia_nbis::mindtct;
use processing::{Case, Motion, Point, toned};

const PRINTS_A_SET: usize = 5;

/// Prints spread over each test set, with only the reference minutiae that are sure.
fn prints() -> Vec<LabelledPrint> {
    let sets = data::sets(&data::root().unwrap(), "test", "mindtct").unwrap();
    let spread = |set: minutia::dataset::Set| set.prints.into_iter().step_by(17).take(PRINTS_A_SET);
    let mut prints: Vec<_> = sets.into_iter().flat_map(spread).collect();
    prints
        .iter_mut()
        .for_each(|print| print.reference.retain(|m| m.quality >= 0.6));
    prints
}

fn middle(minutiae: &[Minutia]) -> Minutia {
    let mean =
        |of: fn(&Minutia) -> f32| minutiae.iter().map(of).sum::<f32>() / minutiae.len() as f32;
    Minutia::new(mean(|m| m.x), mean(|m| m.y), Angle::ZERO)
}

/// The middle of the print, painted over with the ridges around one of its minutiae.
fn repainted(print: &LabelledPrint) -> Case {
    let to = middle(&print.reference);
    let apart = print.reference.iter().filter(|m| m.distance_to(&to) > 40.0);
    let from = apart.min_by_key(|m| m.distance_to(&to) as u32).unwrap();
    Case::repainted(&print.image, (from.x, from.y), (to.x, to.y))
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn allowed_processing_gives_a_near_empty_map() {
    let prints = prints();
    let check = |name: &str, process: fn(&Image) -> Image| {
        let (mut mean, mut highest) = (0.0f32, 0.0f32);
        for LabelledPrint { image, .. } in &prints {
            let map = Audit::new(image, &process(image)).unwrap().map;
            mean += map.regions().iter().sum::<f32>() / (map.regions().len() * prints.len()) as f32;
            highest = map.regions().iter().copied().fold(highest, f32::max);
        }
        println!(
            "{name}, {} prints: mean level {mean:.5}, highest {highest:.3}",
            prints.len()
        );
        assert!(mean < 0.005 && highest < AdjustmentMap::REWRITTEN, "{name}");
    };
    check("gamma", |image| toned(image, |grey| grey.powf(1.8)));
    check("contrast", |image| toned(image, |grey| 1.5 * grey - 0.3));
    check("shift and scale", |image| Motion::SMALL.apply(image));
    check("all, and a turn", |image| {
        let motion = Motion {
            shift: (-11.3, 7.6),
            degrees: 3.0,
            scale: 0.95,
        };
        toned(&motion.apply(image), |grey| 1.2 * grey.powf(0.6) - 0.2)
    });
}

/// Checks that each case is located, and that the minutiae which it made are listed.
fn check_found(name: &str, make: impl Fn(&LabelledPrint, usize) -> Case) {
    let (mut areas, mut created, mut listed, mut flagged) = (Vec::new(), 0, 0, 0);
    for (index, print) in prints().iter().enumerate() {
        let case = make(print, index).disguised();
        let audit = Audit::new(&case.raw, &case.processed).unwrap();
        // Blank background would be too easy to tell from a rewritten region.
        let on_print = |(x, y): Point| {
            print
                .reference
                .iter()
                .any(|m| (m.x - x).hypot(m.y - y) < 30.0)
        };
        areas.push(case.located_by(&audit.map, on_print));

        let before = mindtct(&case.raw).unwrap();
        let changes = audit.minutiae(&mindtct).unwrap().changes;
        for minutia in mindtct(&case.processed).unwrap() {
            let (x, y) = Motion::SMALL.source(&case.raw, (minutia.x, minutia.y));
            let is_old = before
                .iter()
                .any(|m| m.is_near(&Minutia { x, y, ..minutia }, 12.0, 45.0));
            if case.holds((minutia.x, minutia.y)) && !is_old {
                let change = changes
                    .iter()
                    .find(|c| c.minutia == minutia && c.change != Change::Removed);
                created += 1;
                listed += usize::from(change.is_some());
                flagged +=
                    usize::from(change.is_some_and(|c| c.adjustment >= AdjustmentMap::REWRITTEN));
            }
        }
    }
    let mean = areas.iter().sum::<f64>() / areas.len() as f64;
    let worst = areas.iter().copied().fold(1.0, f64::min);
    println!("{name}: area under the ROC curve {mean:.4}, worst {worst:.4}");
    println!("{name}: of {created} new minutiae, {listed} listed, {flagged} of them as rewritten");
    assert!(worst >= 0.95 && created >= 20 && 10 * listed >= 9 * created);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn healed_creases_are_found() {
    check_found("healed creases", |print, index| {
        let Minutia { x, y, .. } = middle(&print.reference);
        Case::healed_crease(
            &print.image,
            (x, y),
            Angle::from_degrees(37.0 * index as f32),
        )
    });
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn repainted_regions_are_found() {
    check_found("repainted regions", |print, _| repainted(print));
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn other_impressions_tell_repainted_minutiae_from_true_ones() {
    let sets = data::sets(&data::root().unwrap(), "test", "mindtct").unwrap();
    // For confident minutiae inside and outside the repainted disc: how many, and how many suspect.
    let (mut inside, mut outside) = ([0; 2], [0; 2]);
    for set in &sets {
        for finger in set.prints.chunk_by(|a, b| a.finger == b.finger).take(10) {
            let case = repainted(&finger[0]);
            let others = finger[1..]
                .iter()
                .filter_map(|print| Template::from_image(&print.image).ok());
            let print = Template::from_image(&case.processed).unwrap();
            let Ok(confirmations) = confirm(&print, &others.collect::<Vec<_>>()) else {
                continue;
            };
            for confirmation in confirmations.iter().filter(|c| c.minutia.quality >= 0.5) {
                let Minutia { x, y, .. } = confirmation.minutia;
                let counts = if case.holds((x, y)) {
                    &mut inside
                } else {
                    &mut outside
                };
                counts[0] += 1;
                counts[1] += usize::from(confirmation.is_suspect(0.5));
            }
        }
    }
    println!("[confident, unconfirmed]: {inside:?} in repainted regions, {outside:?} elsewhere");
    assert!(inside[0] >= 50 && 2 * inside[1] > inside[0] && 10 * outside[1] < outside[0]);
}
