//! Protocols, the rotation test and plots, on toy systems whose right answers are known.

use std::cell::Cell;

use minutia::evaluate::{Bootstrap, NamedPrint, Protocol, Scores, System, Verdict, rist_on_counts};
use minutia::{Angle, Error, Image, Minutia, Result};

const WIDTH: usize = 41;
const HEIGHT: usize = 30;
const DOTS: usize = 20;

/// Four impressions of each finger: its own dots, each missing one time in ten. A dot's grey
/// names it, so a matcher needs no alignment.
fn prints(fingers: usize) -> Vec<NamedPrint> {
    let mut random = fastrand::Rng::with_seed(5);
    let mut prints = Vec::new();
    for finger in 0..fingers {
        let greys = random.choose_multiple(1..=255u8, DOTS);
        for impression in 0..4 {
            let mut pixels = vec![0; WIDTH * HEIGHT];
            for &grey in &greys {
                pixels[random.usize(..WIDTH * HEIGHT)] = if random.u8(..10) > 0 { grey } else { 0 };
            }
            let image = Image::new(pixels, WIDTH, HEIGHT, 500.0).unwrap();
            prints.push(NamedPrint::new(format!("{finger:02}_{impression}"), image));
        }
    }
    prints
}

/// Each dot, pointing away from the image's centre: exactly invariant.
fn dots(image: &Image) -> Result<Vec<Minutia>> {
    let centre = (
        (image.width() - 1) as f32 / 2.0,
        (image.height() - 1) as f32 / 2.0,
    );
    let dot = |((y, x), &grey): ((usize, usize), &u8)| Minutia {
        quality: f32::from(grey) / 255.0,
        ..Minutia::new(
            x as f32,
            y as f32,
            Angle::of_step(x as f32 - centre.0, y as f32 - centre.1),
        )
    };
    Ok(image
        .view()
        .indexed_iter()
        .filter(|pixel| *pixel.1 > 0)
        .map(dot)
        .collect())
}

/// Blind to the right of column 30, which a turn by 90 or 270 degrees moves out of the way.
fn blinkered(image: &Image) -> Result<Vec<Minutia>> {
    Ok(dots(image)?.into_iter().filter(|m| m.x < 30.0).collect())
}

fn shared<F: AsRef<[Minutia]>>(a: &F, b: &F) -> Result<f32> {
    let is_shared = |m: &&Minutia| b.as_ref().iter().any(|other| other.quality == m.quality);
    Ok(a.as_ref().iter().filter(is_shared).count() as f32)
}

#[test]
fn threads_change_nothing_and_are_not_needed() {
    let (prints, calls) = (prints(12), Cell::new(0));
    let counting = |image: &Image| {
        calls.set(calls.get() + 1);
        dots(image)
    };
    let alone = System::new(&counting, &shared);
    let threaded = System::new(&dots, &shared).with_threads(3).unwrap();
    let scores = alone.scores(&prints, Protocol::AllPairs).unwrap();
    assert_eq!((calls.get(), scores.pairs().len()), (48, 48 * 47 / 2));
    assert_eq!(
        threaded.scores(&prints, Protocol::AllPairs).unwrap(),
        scores
    );
    assert_eq!(
        threaded.scores(&prints, Protocol::Fvc).unwrap(),
        scores.restricted_to(Protocol::Fvc)
    );
    assert_eq!(
        threaded.rist(&prints, None).unwrap(),
        alone.rist(&prints, None).unwrap()
    );
    assert_eq!(Scores::parse(&scores.to_tsv().unwrap()).unwrap(), scores);
}

#[test]
fn a_failure_to_extract_is_counted_as_a_non_match() {
    let mut prints = prints(12);
    prints[1].image = Image::new(vec![0; 4], 2, 2, 500.0).unwrap();
    let scores = System::new(&dots, &shared)
        .scores(&prints, Protocol::Fvc)
        .unwrap();
    let summary = scores.summary(&Bootstrap::default()).unwrap();
    assert_eq!(scores.failures()[0].name, "00_1");
    assert_eq!((summary.genuine, summary.impostor), (72, 66));
    assert_eq!((summary.failed_prints, summary.failed_pairs), (1, 3));
    assert_eq!((summary.zero_fmr.value, summary.fmr100), (3.0 / 72.0, None));
    assert!(
        summary
            .to_string()
            .contains("not resolved by 66 impostor pairs")
    );
}

#[test]
fn a_broken_system_is_an_error_not_a_rate() {
    let prints = prints(2);
    let message = |result: Result<Scores>| result.unwrap_err().to_string();
    let refusing = |_: &Image| Err::<Vec<Minutia>, _>(Error::Callback("no licence".into()));
    assert!(
        message(System::new(&refusing, &shared).scores(&prints, Protocol::Fvc))
            .contains("no licence")
    );
    let nan = |_: &Vec<Minutia>, _: &Vec<Minutia>| Ok(f32::NAN);
    assert!(message(System::new(&dots, &nan).scores(&prints, Protocol::Fvc)).contains("NaN"));
    let twins = [prints[0].clone(), prints[0].clone()];
    assert!(message(System::new(&dots, &shared).scores(&twins, Protocol::Fvc)).contains("00_0"));
}

/// Two of twenty fingers fail in all of their 50 pairs. The number drawn is then binomial (20, 0.1),
/// whose 95% interval is 0 to 5; resampling pairs would give 8% to 12%.
#[test]
fn intervals_resample_fingers_not_pairs() {
    let file = |bad_fingers: usize| {
        let rows = (0..1000).map(|i| {
            let (finger, impression) = (i / 50, i % 50 + 1);
            let score = if finger < bad_fingers { 0 } else { 9 };
            format!(
                "{finger}_0 {finger}_{impression} {score}\n{finger}_0 {}_{impression} 1\n",
                (finger + 1) % 20
            )
        });
        Scores::parse(&rows.collect::<String>()).unwrap()
    };
    let estimate = file(2).summary(&Bootstrap::default()).unwrap().zero_fmr;
    assert_eq!(
        (estimate.low, estimate.value, estimate.high),
        (0.0, 0.1, 0.25)
    );
    let flawless = file(0).summary(&Bootstrap::default()).unwrap().zero_fmr;
    assert!(
        flawless.value == 0.0 && (flawless.high - 0.003).abs() < 1e-4,
        "{flawless:?}"
    );
}

#[test]
fn an_invariant_system_passes() {
    let rist = System::new(&dots, &shared).rist(&prints(10), None).unwrap();
    assert_eq!(rist.turns.len(), 3);
    for turn in &rist.turns {
        assert_eq!(
            (turn.scores.verdict(), turn.scores.each.p.value()),
            (Verdict::NotRejected, 1.0)
        );
        assert_eq!((turn.returned_exactly, turn.counts.changed), (1.0, 0.0));
    }
    assert!(!rist.to_string().contains("NaN"));
}

#[test]
fn the_control_tells_the_extractor_from_the_matcher() {
    let prints = prints(10);
    let rist = System::new(&blinkered, &shared)
        .rist(&prints, Some(&|_, list| Ok(list)))
        .unwrap();
    let turn = &rist.turns[0];
    assert!(rist.rejects() && turn.scores.turned > turn.scores.upright);
    assert_eq!(turn.control.unwrap().verdict(), Verdict::NotRejected);
    assert!(rist.turns[1].returned_exactly < 0.8);

    let picky = |a: &Vec<Minutia>, b: &Vec<Minutia>| {
        shared(&a.iter().copied().filter(|m| m.x < 30.0).collect(), b)
    };
    let rist = System::new(&dots, &picky)
        .rist(&prints, Some(&|_, list| Ok(list)))
        .unwrap();
    assert_eq!(rist.turns[0].control.unwrap().verdict(), Verdict::Rejected);
}

#[test]
fn any_detector_is_tested_by_its_counts() {
    let tests = rist_on_counts(&prints(10), |image| Ok(blinkered(image)?.len())).unwrap();
    let rejected = tests
        .iter()
        .map(|test| test.signed.verdict() == Verdict::Rejected);
    assert_eq!(rejected.collect::<Vec<_>>(), [true, false, true]);
    // At 180 degrees gains and losses cancel, and only the paper's form sees them.
    assert!(tests[1].absolute.p.value() < 1e-6);
}

#[cfg(feature = "plots")]
#[test]
fn names_in_plots_stay_text() {
    use minutia::evaluate::{Colour, Mark, Picture, Shape, plot};
    use minutia::features::{GaborExpansion, WedgeFilters};

    const NAME: &str = "R&D <b>é\u{1}";
    let (prints, system) = (prints(10), System::new(&blinkered, &shared));
    let scores = system.scores(&prints, Protocol::AllPairs).unwrap();
    let (rates, rist) = (
        scores.rates().unwrap(),
        system.sweep(&prints, &[-90.0, 90.0], None).unwrap(),
    );
    let rejection = scores.error_against_rejection(&[1.0; 40], 10.0).unwrap();
    let mut picture = Picture::new();
    let (panel, mark) = (
        picture.add(NAME, &prints[0].image),
        Mark::new(Colour::RED, Shape::Cross),
    );
    picture.mark(
        panel,
        &[
            Minutia::new(f32::NAN, 1e30, Angle::ZERO),
            Minutia::new(-1e9, 5.0, Angle::ZERO),
        ],
        mark,
    );
    picture.legend(mark, NAME);
    for svg in [
        plot::det(&[(NAME, &rates)]),
        plot::roc(&[(NAME, &rates)]),
        plot::improvement(&[(NAME, &rates, &rates)]),
        plot::distributions(NAME, &scores),
        plot::error_against_rejection(&[(NAME, &rejection)]),
        plot::score_against_angle(&[(NAME, &rist)]),
        plot::wedge_response(&WedgeFilters::default(), &[(NAME, &[0.0; 576])]),
        picture.to_svg(),
    ] {
        let svg = svg.unwrap();
        assert!(
            svg.contains("R&amp;D &lt;b&gt;é\u{fffd}") && !svg.contains("<b>"),
            "{svg}"
        );
    }
    assert!(picture.to_png().unwrap().starts_with(b"\x89PNG"));
    assert!(
        picture
            .save("picture.gif")
            .unwrap_err()
            .to_string()
            .starts_with("picture.gif: ")
    );
    let expansion = GaborExpansion::default();
    assert!(
        plot::gabor_bases(&expansion)
            .unwrap()
            .contains("272 Gabor bases")
    );
    assert!(plot::gabor_reconstruction(&expansion, &[0.0; 7]).is_err());
}

/// Every pair of `fingers` fingers of four prints each, as lines of a score file.
fn score_lines(fingers: usize, score: impl Fn(usize, usize) -> usize) -> Scores {
    let pairs = (0..4 * fingers).flat_map(|a| (0..a).map(move |b| (b, a)));
    let line = |(a, b)| format!("{}_{} {}_{} {}\n", a / 4, a % 4, b / 4, b % 4, score(a, b));
    Scores::parse(&String::from_iter(pairs.map(line))).unwrap()
}

#[test]
fn the_rate_of_one_in_ten_thousand_needs_as_many_impostor_pairs() {
    // One impostor pair outscores all, and a second outscores the first finger's genuine pairs.
    let score = |a: usize, b: usize| match (a, b) {
        (0, 4) => 99,
        (0, 5) => 70,
        (_, ..4) => 60,
        _ => 80 * usize::from(a / 4 == b / 4),
    };
    let report = |fingers| {
        score_lines(fingers, score)
            .report(&Bootstrap::default())
            .unwrap()
    };
    assert_eq!(report(35).fmr10000, None);
    let large = report(40);
    assert_eq!(large.fmr10000.unwrap().value, 1.0 / 40.0);
    assert!(
        large
            .to_string()
            .contains("FNMR at FMR 0.01%            2.50%"),
        "{large}"
    );
}

#[test]
fn the_worst_pairs_are_flagged_on_any_scale_of_scores() {
    use minutia::evaluate::Doubt::{OneFinger, OtherFinger, Outsider};
    for scale in [1, 1000] {
        // `true_finger` says whose each print really is.
        let doubts = |true_finger: fn(usize) -> usize| {
            let level = |a, b| 80 * usize::from(true_finger(a) == true_finger(b)) + (7 * a + b) % 9;
            let worst = score_lines(12, |a, b| scale * level(a, b)).worst_pairs(1);
            (worst[0].doubt, worst[1].doubt)
        };
        assert_eq!(doubts(|print| print / 4), (None, None));
        assert_eq!(
            doubts(|print| if print == 3 { 1 } else { print / 4 }),
            (Some(OtherFinger), Some(OneFinger))
        );
        assert_eq!(
            doubts(|print| if print == 3 { 99 } else { print / 4 }),
            (Some(Outsider), None)
        );
        assert_eq!(doubts(|print| (print / 4).max(1)), (None, Some(OneFinger)));
    }
}
