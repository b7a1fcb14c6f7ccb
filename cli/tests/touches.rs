//! A small sensor, from the shell.

mod user;

use minutia::synthetic::Finger;
use user::{User, column};

/// With four touches of two fingers in `set/enrol`, and in `set/probe` one of each and a blank one.
fn user() -> User {
    let user = User::new();
    let write = |name: String, (finger, index), (left, top)| {
        let touch = Finger::new(finger)
            .print(index)
            .image
            .cropped(left, top, 128, 128);
        user.write(&name, touch.unwrap().to_png().unwrap());
    };
    for finger in [1, 2] {
        for (number, corner) in (1..).zip([(70, 100), (130, 100), (70, 170), (130, 170)]) {
            write(
                format!("set/enrol/f{finger}_{number}.png"),
                (finger, 1),
                corner,
            );
        }
        write(format!("set/probe/f{finger}_1.png"), (finger, 2), (96, 136));
    }
    let blank = minutia::Image::new(vec![255; 96 * 96], 96, 96, 500.0).unwrap();
    user.write("set/probe/f1_2.png", blank.to_png().unwrap());
    user
}

#[test]
fn evaluate_scores_every_probe_against_every_finger() {
    let user = user();
    for option in ["", " --adapt"] {
        let report = user.gives(&format!("evaluate set --touches --scores out.tsv{option}"));
        assert!(
            report.contains("failed to extract \"f1_2\": no finger"),
            "{report}"
        );
        let lines = String::from_utf8(user.read("out.tsv")).unwrap();
        assert_eq!(
            column(&lines, 0),
            ["f1_1", "f1_1", "f2_1", "f2_1", "f1_2", "f1_2"]
        );
        assert_eq!(column(&lines, 1), ["f1", "f2"].repeat(3));
        let matches = column(&lines, 2)
            .into_iter()
            .map(|score| score.parse::<f32>().unwrap() >= 40.0);
        assert!(
            matches.eq([true, false, false, true, false, false]),
            "{lines}"
        );
        assert_eq!(column(&lines, 2)[4..], ["0", "0"]);
    }
    user.is_refused("evaluate set/enrol --touches", "enrol");
}

#[test]
fn a_registry_takes_touches_and_gives_them_back() {
    let user = user();
    user.gives("import db set/enrol --by-prefix");
    assert_eq!(user.gives("list db"), "f1\t1\t4\t0\nf2\t1\t4\t0\n");
    user.is_refused(
        "enrol db eve set/enrol/f1_1.png set/enrol/f1_4.png",
        "\"f1\"",
    );
    user.is_refused("enrol db eve set/probe/f1_2.png", "f1_2.png: no finger");
    user.gives("export db out");
    user.gives("import copy out");
    assert_eq!(
        column(&user.gives("check copy f1 set/probe/f1_1.png"), 1),
        ["match"]
    );
    let hits = user.gives("identify copy set/probe/f2_1.png set/probe/f1_1.png");
    assert_eq!(column(&hits, 1), ["f2", "f1"]);
}

#[test]
fn compare_finds_a_touch_with_too_few_minutiae_on_a_whole_print() {
    let user = User::new();
    let whole = Finger::new(1).print(1).image;
    let mut touches = (0..12).map(|step| {
        whole
            .cropped(70 + 10 * step, 100 + 10 * step, 60, 60)
            .unwrap()
    });
    let is_bare = |touch: &minutia::Image| {
        minutia::Engine::embedded()
            .sample(touch)
            .is_ok_and(|sample| sample.template().is_none())
    };
    user.write(
        "touch.png",
        touches.find(is_bare).unwrap().to_png().unwrap(),
    );
    user.write("own.png", whole.to_png().unwrap());
    user.write("other.png", Finger::new(2).print(1).image.to_png().unwrap());
    assert!(user.gives("compare touch.png own.png").contains(" match "));
    assert!(
        user.gives("compare other.png touch.png")
            .contains(" no-match ")
    );
}
