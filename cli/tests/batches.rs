//! Many files, folders and containers, JSON, exit statuses and the pictures, on generated prints.

#[path = "../../tests/containers/mod.rs"]
mod containers;
mod user;

use containers::{Stored, slap, tagged_image, transaction, type_4};
use minutia::formats::Record;
use minutia::synthetic::Finger;
use serde_json::Value;
use user::{User, assert_decision, assert_line_starts, assert_xyt, column};

/// `set/FINGER/IMPRESSION.png` for three fingers, `a.png` of the first, and a card of the other two.
fn user_with_set() -> User {
    let user = User::new();
    for (finger, impression) in (1..=3).flat_map(|finger| [(finger, 1), (finger, 2)]) {
        user.write_print(
            &format!("set/{finger}/{impression}.png"),
            finger,
            impression,
        );
    }
    user.write_print("a.png", 1, 3);
    let thumbs = tagged_image(14, &Stored::of(&slap(&[3, 4]), 15), &[]);
    user.write(
        "card.an2",
        transaction(&[type_4(&Stored::generated(2, 2)), thumbs]),
    );
    user
}

fn objects(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_bad_file_is_named_and_counted_and_the_rest_goes_on() {
    let user = user_with_set();
    let lines = [
        "inspect set",
        "extract set",
        "convert set --to iso --out records",
        "compare a.png set",
        "identify set a.png",
        "evaluate set",
        "rist set",
        "audit set set",
    ];
    let clean = lines.map(|line| user.gives(line));
    user.write("set/2/cut.png", &user.read("a.png")[..3000]);
    for (line, clean) in lines.iter().zip(clean) {
        let (result, said) = user.ends(1, line);
        assert_eq!(result, clean, "{line}");
        assert_line_starts(&said, "error: set/2/cut.png: ");
        assert!(said.ends_with(" done, 1 left out\n"), "{line}: {said}");
    }
    let (result, said) = user.ends(2, "extract set/2/cut.png missing.png");
    assert!(result.is_empty() && said.ends_with("none of the 2 files could be used\n"));
}

#[test]
fn the_results_do_not_depend_on_the_threads() {
    let user = user_with_set();
    let [one, four] = [1, 4].map(|n| user.gives(&format!("extract set card.an2 --threads {n}")));
    assert_eq!(one, four);
    let mut names = column(&one, 0);
    names.dedup();
    assert_eq!(
        names[5..],
        ["set/3/2.png", "card.an2#1", "card.an2#2", "card.an2#3"]
    );
}

#[test]
fn results_go_to_a_folder_under_their_sources_names() {
    let user = user_with_set();
    user.gives("extract set --out xyt --template stored");
    assert_eq!(
        user.read("xyt/2/1.xyt"),
        user.gives("extract set/2/1.png").as_bytes()
    );
    assert_decision(&user.gives("compare stored/1/2.template a.png"), "match");
    assert_eq!(
        column(&user.gives("verify set xyt --out kept"), 1)[0],
        "kept/1/1.xyt"
    );
    assert_xyt(&String::from_utf8(user.read("kept/3/2.xyt")).unwrap());

    user.is_refused("convert set --to iso", "--out");
    user.is_refused(
        "convert xyt/1/1.xyt --to xyt --out xyt/1",
        "would replace it",
    );
}

#[test]
fn every_finger_of_a_file_is_used() {
    let user = user_with_set();
    assert_eq!(column(&user.gives("inspect card.an2"), 1), ["2", "6", "1"]);
    let best = user.gives("compare set/3/2.png card.an2");
    assert_decision(&best, "match");
    assert!(best.ends_with(" views 1 2\n"), "{best}");
    let each = user.gives("compare set/3/2.png card.an2 --each");
    assert_eq!(column(&each, 3), ["no-match", "match", "no-match"]);
    // Three chances cost 10 log10(3).
    let [alone, of_three]: [f32; 2] =
        [column(&each, 2)[1], best.split(' ').next().unwrap()].map(|s| s.parse().unwrap());
    assert!((alone - of_three - 4.77).abs() < 0.02);

    let hits = user.gives("identify set card.an2 -k 1");
    let fingers = column(&hits, 1)
        .into_iter()
        .flat_map(|name| name.split('/').next());
    assert_eq!(Vec::from_iter(fingers), ["2", "3", "no-match"]);
    assert_eq!(
        column(&user.gives("identify card.an2 set/3/2.png"), 1),
        ["card#2"]
    );

    user.gives("convert card.an2 --to iso --out .");
    let views = Record::from_bytes(&user.read("card.iso")).unwrap().views;
    assert_eq!(
        Vec::from_iter(views.iter().map(|view| view.finger)),
        [2, 6, 1]
    );
}

#[test]
fn an_image_that_cannot_be_decoded_in_a_container_gives_status_one() {
    let user = user_with_set();
    let images = [Stored::raw(9, &[0; 5]), Stored::generated(1, 1)];
    user.write("hurt.an2", transaction(&images.map(|image| type_4(&image))));
    let (result, said) = user.ends(1, "compare hurt.an2 a.png");
    assert_decision(&result, "match");
    assert!(said.contains("print 1 is left out"), "{said}");
}

#[test]
fn json_has_one_object_a_line() {
    let user = user_with_set();
    user.gives("extract set --out xyt");
    for (line, count, field, expected) in [
        ("inspect card.an2", 3, "/position", "2"),
        ("extract set", 6, "/width", "320"),
        ("verify set xyt", 6, "/file", "\"set/1/1.png\""),
        ("compare a.png set", 6, "/match", "true"),
        (
            "identify card.an2 set/2/2.png a.png",
            2,
            "/hits/0/name",
            "\"card#1\"",
        ),
        ("identify set --save saved", 6, "/id", "0"),
        (
            "convert set --to ansi --out out",
            6,
            "/output",
            "\"out/1/1.ansi\"",
        ),
        ("evaluate set", 1, "/eer/value", "0.0"),
        ("rist set", 3, "/degrees", "90.0"),
        ("audit a.png a.png", 1, "/rewritten", "[]"),
        ("audit a.png --others set/1", 1, "/file", "\"a.png\""),
    ] {
        let all = objects(&user.gives(&format!("{line} --json")));
        assert_eq!(all.len(), count, "{line}");
        assert_eq!(
            all[0].pointer(field).unwrap().to_string(),
            expected,
            "{line}"
        );
    }
}

#[test]
fn evaluate_takes_records_and_one_file_of_each_name() {
    let user = user_with_set();
    let counts = "6 prints of 3 fingers: 3 genuine and 12 impostor pairs";
    assert_line_starts(&user.gives("evaluate set"), "builtin set");
    user.gives("convert set --to iso --out records");
    user.gives("extract set --template stored --out set");
    for folder in ["set", "records", "stored"] {
        assert_line_starts(
            &user.gives(&format!("evaluate {folder} --scores s.tsv")),
            counts,
        );
        assert_line_starts(&user.gives("evaluate --read s.tsv"), counts);
    }
    for name in ["cards/ann_1.an2", "cards/ann_2.an2"] {
        user.write(name, user.read("card.an2"));
    }
    assert_line_starts(&user.gives("evaluate cards --scores s.tsv"), counts);
    assert_line_starts(&user.gives("evaluate --read s.tsv"), counts);

    user.write("set/1/left_thumb.png", user.read("a.png"));
    assert_line_starts(&user.gives("evaluate set"), "7 prints of 4 fingers");
    assert_line_starts(
        &user.gives("evaluate set --by-folder"),
        "7 prints of 3 fingers",
    );
}

#[test]
fn evaluate_flags_a_print_under_the_wrong_finger() {
    let user = User::new();
    for (finger, impression) in (1..=6).flat_map(|finger| [1, 2, 3].map(|i| (finger, i))) {
        user.write_print(
            &format!("set/{finger}_{impression}.png"),
            finger,
            impression,
        );
    }
    assert!(!user.gives("evaluate set").contains("wrong label"));
    user.write_print("set/2_4.png", 1, 4);
    let report = user.gives("evaluate set");
    let flagged = Vec::from_iter(report.lines().filter(|line| line.contains("wrong label")));
    assert!(
        flagged.len() == 6 && flagged.iter().all(|line| line.contains("2_4")),
        "{report}"
    );
}

#[test]
fn a_name_like_a_formula_stays_text() {
    let user = user_with_set();
    user.write("set/=1+1.png", user.read("a.png"));
    assert!(column(&user.gives("identify set a.png"), 1).contains(&"'=1+1"));
    user.gives("evaluate set --scores s.tsv");
    assert!(
        String::from_utf8(user.read("s.tsv"))
            .unwrap()
            .contains("\t'=1+1\t")
    );
}

#[test]
fn a_resolution_that_xyt_cannot_state_is_noted_or_taken_out() {
    let user = user_with_set();
    let fine = Finger::new(1).print(1).image.rescaled(1000.0).unwrap();
    user.write("fine.png", fine.to_png().unwrap());
    for line in ["extract fine.png", "convert fine.png --to xyt"] {
        assert!(user.ends(0, line).1.contains("at 1000 dpi"));
        let (xyt, said) = user.ends(0, &format!("{line} --rescale"));
        assert_eq!(said, "");
        user.write("fine.xyt", xyt);
        assert_decision(&user.gives("compare fine.xyt a.png"), "match");
    }
}

#[test]
fn the_pictures_show_what_was_paired_and_what_was_found() {
    let user = user_with_set();
    let count = |name: &str, part: &str| {
        String::from_utf8(user.read(name))
            .unwrap()
            .matches(part)
            .count()
    };
    let compared = objects(&user.gives("compare a.png set/1/1.png --json --picture both.svg"));
    assert_eq!(count("both.svg", "<image"), 3);
    // An orange line for each pair.
    assert_eq!(compared[0]["pairs"], count("both.svg", "rgb(230,159,0)"));
    user.is_refused("compare a.png set --picture both.svg", "two files");

    user.gives("inspect card.an2 --picture card.svg");
    assert_eq!(
        (count("card.svg", "<image"), count("card.svg", ": quality ")),
        (2, 3)
    );
    user.write("blank.raw", [255; 200 * 200]);
    user.ends(2, "inspect blank.raw --size 200x200 --picture blank.svg");
    assert_eq!(count("blank.svg", "no finger"), 1);
}
