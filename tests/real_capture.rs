//! Real prints, spoilt. `--nocapture` shows the figures of `docs/capture.md`.
#![cfg(feature = "image-files")]

mod data;
mod spoil;

use std::sync::LazyLock;

use minutia::{Image, Template};
use spoil::{Layer, blank, ink, noise, text, through};

const MATCH: f32 = 40.0;

struct Print {
    finger: String,
    image: Image,
    clean: Template,
}

/// The sensors' test sets. The prints of one have one size.
static SENSORS: LazyLock<Vec<Vec<Print>>> = LazyLock::new(|| {
    let sets = data::sets(&data::root().unwrap(), "test", "mindtct").unwrap();
    let sensors = sets.into_iter().filter(|set| set.name.starts_with("fvc"));
    let prints = sensors.map(|set| {
        Vec::from_iter(set.prints.into_iter().map(|print| Print {
            clean: Template::from_image(&print.image).unwrap(),
            finger: print.finger,
            image: print.image,
        }))
    });
    prints.collect()
});

/// Whether each stranger and each owner matched. A print with no template matches nobody.
#[derive(Default)]
struct Decisions([Vec<bool>; 2]);

impl Decisions {
    fn add(&mut self, is_owner: bool, a: Option<&Template>, b: Option<&Template>) {
        let is_match = a.zip(b).is_some_and(|(a, b)| a.score(b).unwrap() >= MATCH);
        self.0[usize::from(is_owner)].push(is_match);
    }

    /// The limits are percentages.
    fn assert_within(&self, name: &str, most_accepted: f32, most_rejected: f32) {
        assert!(!self.0[0].is_empty());
        let [accepted, rejected] = [(&self.0[0], true), (&self.0[1], false)].map(|(all, wrong)| {
            100.0 * all.iter().filter(|&&is| is == wrong).count() as f32 / all.len().max(1) as f32
        });
        println!("{name}: {accepted:.2}% of strangers accepted, {rejected:.2}% of owners rejected");
        assert!(
            accepted <= most_accepted && rejected <= most_rejected,
            "{name}"
        );
    }
}

fn spoilt(prints: &[Print], spoil: impl Fn(&Image, u64) -> Image) -> Vec<Option<Template>> {
    let images = prints
        .iter()
        .zip(0..)
        .map(|(print, seed)| spoil(&print.image, seed));
    images
        .map(|image| Template::from_image(&image).ok())
        .collect()
}

/// Every pair of each sensor's prints, both spoilt, or if `one_is_clean` only the first.
fn all_pairs(one_is_clean: bool, spoil: impl Fn(&Image, u64) -> Image) -> Decisions {
    let mut decisions = Decisions::default();
    for prints in SENSORS.iter() {
        let templates = spoilt(prints, &spoil);
        for (a, b) in (0..prints.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let second = if one_is_clean {
                Some(&prints[b].clean)
            } else {
                templates[b].as_ref()
            };
            decisions.add(
                prints[a].finger == prints[b].finger,
                templates[a].as_ref(),
                second,
            );
        }
    }
    decisions
}

fn under(layer: impl Fn((usize, usize)) -> Layer) -> Decisions {
    all_pairs(false, |image, seed| {
        through(image, &layer((image.height(), image.width())), seed)
    })
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn who_presses_on_anothers_mark_is_taken_for_themselves_alone() {
    for (contrast, most_accepted, most_rejected) in
        [(0.06, 0.1, 1.0), (0.12, 0.1, 1.0), (0.2, 1.0, 2.0)]
    {
        let mut decisions = Decisions::default();
        for prints in SENSORS.iter() {
            let fingers = Vec::from_iter(prints.chunk_by(|a, b| a.finger == b.finger));
            for (index, finger) in fingers.iter().enumerate() {
                let last = fingers[(index + 1) % fingers.len()];
                for (print, mark) in (0..finger.len()).zip(last) {
                    let image = through(
                        &finger[print].image,
                        &(ink(&mark.image) * contrast),
                        print as u64,
                    );
                    let template = Template::from_image(&image).ok();
                    for other in (0..finger.len()).filter(|&other| other != print) {
                        decisions.add(false, template.as_ref(), Some(&last[other].clean));
                        decisions.add(true, template.as_ref(), Some(&finger[other].clean));
                    }
                }
            }
        }
        decisions.assert_within(
            &format!("residue at {contrast}"),
            most_accepted,
            most_rejected,
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_mark_on_an_empty_platen_is_nobody() {
    let mut decisions = Decisions::default();
    for prints in SENSORS.iter() {
        let marks = spoilt(prints, |image, seed| {
            through(
                &blank(image.width(), image.height()),
                &(ink(image) * 0.05),
                seed,
            )
        });
        for (mark, print) in marks.iter().zip(prints) {
            decisions.add(false, mark.as_ref(), Some(&print.clean));
        }
    }
    decisions.assert_within("a mark alone", 0.0, 0.0);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn strangers_do_not_match_by_a_sensors_marks() {
    under(|shape| text(shape, [shape.0 - 44], 2, 1)).assert_within("a caption", 0.03, 1.0);
    under(|shape| noise(shape, 1.5, 0.1, 1)).assert_within("fixed noise", 0.03, 2.0);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_wrong_resolution_neither_refuses_owners_nor_admits_strangers() {
    for (factor, one_is_clean, most_rejected) in [
        (0.6, false, 3.0),
        (1.6, false, 3.0),
        (0.7, true, 5.0),
        (1.4, true, 5.0),
    ] {
        let restated = |image: &Image, _| image.clone().with_dpi(image.dpi() * factor).unwrap();
        all_pairs(one_is_clean, restated).assert_within(
            &format!("{factor} times the resolution"),
            0.03,
            most_rejected,
        );
    }
}
