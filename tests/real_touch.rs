//! Small sensors, on real prints. `--nocapture` shows the figures of `docs/touches.md`.
#![cfg(feature = "plots")]

mod cut;
mod data;
mod spoil;

use std::sync::LazyLock;

use minutia::evaluate::{NamedPrint, TouchTest};
use minutia::{Engine, EnrolledFinger, Image};
use spoil::{Layer, blank, dead_columns, ink, noise, stripes, text, through};

const FVC: [&str; 5] = [
    "fvc2002-db1b",
    "fvc2002-db2b",
    "fvc2002-db4b",
    "fvc2004-db1b",
    "fvc2004-db3b",
];
const SIZE: (usize, usize) = (96, 96);

/// Touches to enrol, and to try.
type Touches = [Vec<NamedPrint>; 2];

fn fvc(size: (usize, usize), probes: usize) -> Vec<Touches> {
    Vec::from(FVC.map(|set| {
        cut::touches(
            &data::named_prints(&format!("test/{set}")).unwrap(),
            size,
            [12, probes],
        )
    }))
}

/// With a third of the probes, for the many kinds of fault.
static FEWER: LazyLock<Vec<Touches>> = LazyLock::new(|| fvc(SIZE, 8));

fn small160() -> Touches {
    ["enrol", "probe"].map(|role| data::named_prints(&format!("extra/small160/{role}")).unwrap())
}

fn changed(touches: &[NamedPrint], change: impl Fn(&Image, u64) -> Image) -> Vec<NamedPrint> {
    let numbered = touches.iter().zip(0..);
    numbered
        .map(|(touch, seed)| NamedPrint::new(&*touch.name, change(&touch.image, seed)))
        .collect()
}

/// Strangers' scores, and owners'.
#[derive(Default)]
struct Scores([Vec<f32>; 2]);

impl Scores {
    fn of(sets: impl IntoIterator<Item = Touches>, adapts: bool) -> Self {
        let (mut test, mut all) = (TouchTest::new(Engine::embedded()), Self::default());
        test.adapts = adapts;
        for [enrolments, probes] in sets {
            for pair in test.scores(&enrolments, &probes).unwrap().pairs() {
                all.0[usize::from(pair.genuine)].push(pair.score);
            }
        }
        all
    }

    /// At no score do more strangers pass than three times the promise, or two.
    fn assert_within(&self, name: &str, threshold: f32, most_missed: f32) {
        let [strangers, owners] = &self.0;
        assert!(strangers.len() > 300 && owners.len() > 300);
        let passing = |scores: &[f32], least: f32| {
            scores.iter().filter(|&&score| score >= least).count() as f32
        };
        let missed = 100.0 * (1.0 - passing(owners, threshold) / owners.len() as f32);
        let counts = [20.0, 30.0, threshold].map(|least| {
            (
                passing(strangers, least),
                strangers.len() as f32 * 10f32.powf(least / -10.0),
            )
        });
        println!(
            "{name}: {missed:.1}% missed at {threshold}; strangers, and the promise, at 20, 30 and there: {counts:.1?}"
        );
        assert!(missed <= most_missed, "{name}");
        assert!(
            counts
                .iter()
                .all(|&(passed, promised)| passed <= (3.0 * promised).max(2.0)),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn touches_cut_from_whole_prints_meet_their_targets() {
    for (size, most_missed) in [(SIZE, 15.0), ((80, 64), 50.0), ((160, 160), 0.5)] {
        Scores::of(fvc(size, 24), false).assert_within(&format!("{size:?}"), 40.0, most_missed);
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_cheap_optical_sensor_meets_its_target_at_one_in_50_000() {
    let prints = data::named_prints("extra/fcj2020").unwrap();
    Scores::of([cut::touches(&prints, SIZE, [12, 8])], false).assert_within("FCJ2020", 47.0, 12.0);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_real_small_sensor_meets_its_targets() {
    Scores::of([small160()], false).assert_within("160x160", 40.0, 2.0);
    let middles = small160().map(|touches| changed(&touches, |image, _| cut::middle(image, SIZE)));
    Scores::of([middles.clone()], false).assert_within("its middle", 40.0, 25.0);
    Scores::of([middles], true).assert_within("its middle, learning", 40.0, 10.0);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_sensors_faults_admit_no_strangers() {
    let under = |layer: Layer| move |image: &Image, seed| through(image, &layer, seed);
    let tagged = |dpi| move |image: &Image, _| image.clone().with_dpi(dpi).unwrap();
    let assert_works = |name, most_missed, sensor: &dyn Fn(&Image, u64) -> Image| {
        let sets = FEWER
            .iter()
            .map(|set| set.each_ref().map(|touches| changed(touches, sensor)));
        Scores::of(sets, false).assert_within(name, 40.0, most_missed);
    };
    assert_works("fixed noise", 30.0, &under(noise(SIZE, 1.5, 0.1, 1)));
    assert_works("stripes", 30.0, &under(stripes(SIZE, 8) * 0.2));
    assert_works("dead columns", 15.0, &|image, _| {
        dead_columns(image, &[11, 40, 41, 77])
    });
    assert_works("a caption", 40.0, &under(text(SIZE, [70], 1, 1)));
    assert_works("stated at 300 dpi", 20.0, &tagged(300.0));
    assert_works("stated at 800 dpi", 20.0, &tagged(800.0));
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn neither_the_owners_mark_nor_a_run_of_strangers_gets_in() {
    let mut all = Scores::default();
    for [enrolments, probes] in FEWER.iter() {
        for touches in enrolments.chunk_by(|a, b| a.finger == b.finger) {
            let mut finger = EnrolledFinger::new();
            touches
                .iter()
                .for_each(|touch| drop(finger.add(&touch.image)));
            let (own, others): (Vec<_>, Vec<_>) = probes
                .iter()
                .partition(|probe| probe.finger == touches[0].finger);
            let before = finger.to_bytes();
            let mut score = |touch: Image| {
                finger
                    .compare_and_learn(&touch)
                    .map_or(0.0, |result| result.score)
            };
            for (seed, (mark, stranger)) in own.iter().cycle().zip(&others).enumerate() {
                let contrast = [0.06, 0.12, 0.2][seed % 3];
                all.0[0].push(score(through(
                    &stranger.image,
                    &(ink(&mark.image) * contrast),
                    seed as u64,
                )));
            }
            for mark in &own {
                assert_eq!(
                    score(through(
                        &blank(SIZE.0, SIZE.1),
                        &(ink(&mark.image) * 0.05),
                        1
                    )),
                    0.0
                );
            }
            assert!(
                finger.to_bytes() == before,
                "{} learnt from a stranger",
                touches[0].finger
            );
            for (mark, probe) in others.iter().step_by(7).zip(own) {
                let touch = through(&probe.image, &(ink(&mark.image) * 0.12), 1);
                all.0[1].push(finger.compare(&touch).map_or(0.0, |result| result.score));
            }
        }
    }
    all.assert_within("on a mark of 6 to 20%", 40.0, 20.0);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_crop_against_a_whole_print_gains_from_the_ridges() {
    let engine = Engine::embedded();
    for (side, most_missed) in [(96, 15.0), (128, 6.0), (192, 2.0)] {
        let [mut ridges, mut templates] = [(); 2].map(|()| Scores::default());
        for set in FVC {
            let prints = data::named_prints(&format!("test/{set}")).unwrap();
            let (firsts, later): (Vec<_>, Vec<_>) =
                prints.iter().partition(|print| print.name.ends_with("_1"));
            let wholes = Vec::from_iter(
                firsts
                    .iter()
                    .map(|print| engine.sample(&print.image).unwrap()),
            );
            for NamedPrint { name, image, .. } in later {
                let (left, top) = ((image.width() - side) / 2, (image.height() - side) / 2);
                let crop = engine
                    .sample(&image.cropped(left, top, side, side).unwrap())
                    .ok();
                for (first, whole) in firsts.iter().zip(&wholes) {
                    let is_owner = usize::from(first.name[..3] == name[..3]);
                    let crop = crop.as_ref();
                    ridges.0[is_owner].push(crop.map_or(0.0, |crop| {
                        engine.compare_samples(crop, whole).unwrap().score
                    }));
                    let both = crop.and_then(|crop| crop.template().zip(whole.template()));
                    templates.0[is_owner].push(both.map_or(0.0, |(a, b)| engine.score(a, b)));
                }
            }
        }
        let missed = templates.0[1].iter().filter(|&&score| score < 40.0).count();
        println!(
            "{side} px by templates: {:.1}% missed",
            100.0 * missed as f32 / templates.0[1].len() as f32
        );
        ridges.assert_within(
            &format!("{side} px against a whole print"),
            40.0,
            most_missed,
        );
    }
}
