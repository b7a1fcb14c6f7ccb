//! The built-in matcher on the test sets. `--nocapture` shows the figures of `docs/matching.md`.
#![cfg(feature = "image-files")]

mod data;

use std::sync::LazyLock;

use minutia::dataset::Set;
use minutia::evaluate::ErrorRates;
use minutia::files::OpenOptions;
use minutia::verify::LabelledPrint;
use minutia::{Minutia, Template};

static SETS: LazyLock<Vec<Set>> =
    LazyLock::new(|| data::sets(&data::root().unwrap(), "test", "mindtct").unwrap());
static BUILTIN: LazyLock<Templates> = LazyLock::new(|| each(|p| Template::from_image(&p.image)));
static MINDTCT: LazyLock<Templates> =
    LazyLock::new(|| each(|p| Template::from_minutiae(&p.candidates, p.image.dpi())));

/// For each set and print. A print with no template scores 0 against everything.
type Templates = Vec<Vec<Option<Template>>>;

struct Trial {
    score: f32,
    is_genuine: bool,
    /// The lower of the two.
    quality: f32,
}

impl Trial {
    fn of(a: &Option<Template>, b: &Option<Template>, is_genuine: bool) -> Self {
        let both = a.as_ref().zip(b.as_ref());
        Self {
            score: both.map_or(0.0, |(a, b)| a.score(b).unwrap()),
            is_genuine,
            quality: both.map_or(0.0, |(a, b)| a.quality().min(b.quality())),
        }
    }
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|b| (0..b).map(move |a| (a, b)))
}

fn rates<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> ErrorRates {
    ErrorRates::new(
        trials
            .into_iter()
            .map(|trial| (trial.score, trial.is_genuine)),
    )
    .unwrap()
}

fn each(make: impl Fn(&LabelledPrint) -> minutia::Result<Template>) -> Templates {
    let of_set = |set: &Set| set.prints.iter().map(|print| make(print).ok()).collect();
    SETS.iter().map(of_set).collect()
}

/// Every unordered pair of each set, the earlier print as `probes` has it.
fn trials(probes: &Templates, references: &Templates) -> Vec<Vec<Trial>> {
    let of_set = |(index, set): (usize, &Set)| {
        let trial = |(a, b): (usize, usize)| {
            let is_genuine = set.prints[a].finger == set.prints[b].finger;
            Trial::of(&probes[index][a], &references[index][b], is_genuine)
        };
        pairs(set.prints.len()).map(trial).collect()
    };
    SETS.iter().enumerate().map(of_set).collect()
}

/// In percent.
#[derive(Debug)]
struct Figures {
    /// Each set's EER, and its FNMR at an FMR of 0.1%.
    errors: Vec<[f64; 2]>,
    mean: [f64; 2],
    /// The FMR at score 30 of the worst set, and of all pooled.
    worst_fmr: f64,
    pooled_fmr: f64,
}

fn figures(name: &str, probes: &Templates, references: &Templates) -> Figures {
    let trials = trials(probes, references);
    let sets: Vec<_> = trials.iter().map(rates).collect();
    let pooled = rates(trials.iter().flatten());
    let fmr = |rates: &ErrorRates, score| 100.0 * rates.at_threshold(score).fmr;
    let errors = Vec::from_iter(
        sets.iter()
            .map(|r| [r.eer(), r.fnmr_at(1e-3)].map(|e| 100.0 * e)),
    );
    let figures = Figures {
        mean: [0, 1].map(|k| errors.iter().map(|set| set[k]).sum::<f64>() / errors.len() as f64),
        errors,
        worst_fmr: sets.iter().map(|set| fmr(set, 30.0)).fold(0.0, f64::max),
        pooled_fmr: fmr(&pooled, 30.0),
    };
    let scale = [10.0, 20.0, 30.0, 40.0, 50.0].map(|score| fmr(&pooled, score));
    println!("{name}: {figures:.2?}\n  pooled FMR at scores 10 to 50: {scale:.3?}");
    figures
}

impl Figures {
    fn assert_within(&self, eer: f64, fnmr: f64) {
        assert!(self.mean[0] <= eer && self.mean[1] <= fnmr, "{self:.2?}");
    }

    fn assert_calibrated(&self) {
        assert!(
            self.worst_fmr <= 0.3 && (0.03..=0.2).contains(&self.pooled_fmr),
            "{self:.3?}"
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn templates_from_images_are_accurate_and_calibrated() {
    let figures = figures("built-in", &BUILTIN, &BUILTIN);
    figures.assert_within(0.35, 0.65);
    figures.assert_calibrated();
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_score_keeps_its_promise_on_a_cheap_sensor_too() {
    let options = OpenOptions::default();
    let files = options
        .image_files(data::root().unwrap().join("extra/fcj2020"))
        .unwrap();
    let prints = Vec::from_iter(files.iter().map(|file| {
        let template = Template::from_image(&options.image(&file.path).unwrap().value);
        (file.name.rsplit_once('_').unwrap().0, template.ok())
    }));
    let mut sets = trials(&BUILTIN, &BUILTIN);
    sets.push(Vec::from_iter(pairs(prints.len()).map(|(a, b)| {
        Trial::of(&prints[a].1, &prints[b].1, prints[a].0 == prints[b].0)
    })));
    let over_promise = |rates: ErrorRates| {
        [20.0, 30.0, 40.0]
            .map(|score| rates.at_threshold(score).fmr * 10f64.powf(f64::from(score) / 10.0))
    };
    let each = Vec::from_iter(sets.iter().map(|set| over_promise(rates(set))));
    let pooled = over_promise(rates(sets.iter().flatten()));
    let cheap_fnmr = 100.0 * rates(&sets[sets.len() - 1]).at_threshold(40.0).fnmr;
    println!(
        "FMR over the promise at 20, 30, 40: {pooled:.2?}, by set {each:.2?}; FCJ2020's FNMR at 40: {cheap_fnmr:.2}"
    );
    assert!(pooled.iter().all(|&times| times <= 1.5) && pooled[0] >= 1.0 / 3.0);
    assert!(each.iter().all(|set| set[0] <= 3.0 && set[1] <= 3.0));
    assert!(cheap_fnmr <= 0.2);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn mindtcts_minutiae_alone_beat_bozorth3_on_every_set() {
    const BOZORTH3: [[f64; 2]; 6] = [
        [4.19, 11.07],
        [2.64, 5.71],
        [5.55, 20.71],
        [11.44, 38.21],
        [4.64, 13.93],
        [8.96, 16.25],
    ];
    let figures = figures("MINDTCT", &MINDTCT, &MINDTCT);
    figures.assert_within(1.7, 2.8);
    figures.assert_calibrated();
    for (ours, theirs) in figures.errors.iter().zip(BOZORTH3) {
        assert!(ours[0] < theirs[0] && ours[1] < theirs[1], "{figures:.2?}");
    }
}

fn without_qualities(print: &LabelledPrint) -> Vec<Minutia> {
    Vec::from_iter(
        print
            .candidates
            .iter()
            .map(|&m| Minutia { quality: 0.0, ..m }),
    )
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn minutiae_with_an_image_and_no_qualities_keep_the_promise() {
    let unrated = each(|p| Template::from_minutiae_and_image(&without_qualities(p), &p.image));
    let figures = figures("MINDTCT without qualities, and image", &unrated, &unrated);
    assert!(
        figures.worst_fmr <= 0.3 && figures.pooled_fmr <= 0.2,
        "{figures:.3?}"
    );
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn other_and_mixed_kinds_are_accurate_and_calibrated() {
    let described = each(|p| Template::from_minutiae_and_image(&p.candidates, &p.image));
    let unrated = each(|p| Template::from_minutiae(&without_qualities(p), p.image.dpi()));
    let strip = |set: &Vec<Option<Template>>| {
        set.iter()
            .map(|t| Some(t.as_ref()?.without_texture()))
            .collect()
    };
    let stripped: Templates = BUILTIN.iter().map(strip).collect();
    // One calibration serves every extractor's minutiae, and is over-cautious for such clean ones.
    let clean = figures("built-in minutiae alone", &stripped, &stripped);
    clean.assert_within(0.55, 0.7);
    assert!(
        clean.worst_fmr <= 0.3 && clean.pooled_fmr <= 0.2,
        "{clean:.3?}"
    );
    let all = [
        figures("MINDTCT and image", &described, &described),
        figures("built-in against MINDTCT", &BUILTIN, &MINDTCT),
        figures("MINDTCT without qualities", &unrated, &unrated),
    ];
    for (figures, (eer, fnmr)) in all.iter().zip([(0.75, 1.0), (1.5, 2.6), (2.25, 3.9)]) {
        figures.assert_within(eer, fnmr);
        figures.assert_calibrated();
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn central_crops_degrade_gracefully() {
    for (side, eer, fnmr) in [(192, 2.3, 3.2), (128, 5.5, 12.5), (96, 15.0, 29.5)] {
        let crops = each(|LabelledPrint { image, .. }| {
            let (left, top) = ((image.width() - side) / 2, (image.height() - side) / 2);
            Template::from_image(&image.cropped(left, top, side, side)?)
        });
        let refused = crops.iter().flatten().filter(|crop| crop.is_none()).count();
        let figures = figures(&format!("{side} px, {refused} refused"), &crops, &BUILTIN);
        figures.assert_within(eer, fnmr);
        assert!(figures.pooled_fmr <= 0.15, "{figures:.2?}");
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn rejecting_the_worst_quality_removes_far_more_failures_than_chance() {
    for (name, templates) in [("built-in", &BUILTIN), ("MINDTCT", &MINDTCT)] {
        let all = trials(templates, templates).into_iter().flatten();
        let mut genuine: Vec<_> = all.filter(|trial| trial.is_genuine).collect();
        genuine.sort_by(|a, b| a.quality.total_cmp(&b.quality));
        let curve = [0, 2, 5, 10, 20, 40].map(|percent| {
            let kept = &genuine[genuine.len() * percent / 100..];
            let failures = kept.iter().filter(|trial| trial.score < 40.0).count();
            (
                percent,
                kept[0].quality,
                100.0 * failures as f32 / kept.len() as f32,
            )
        });
        println!("{name}: rejected, least quality, FNMR at score 40: {curve:.2?}");
        assert!(curve[4].2 < 0.6 * curve[0].2);
    }
}
