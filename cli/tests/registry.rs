//! The commands of a registry, and deduplication.

mod user;

use serde_json::Value;
use user::{User, column};

/// With `prints/F_I.png` for three fingers and three impressions.
fn user() -> User {
    let user = User::new();
    for (finger, impression) in (1..=3).flat_map(|finger| [1, 2, 3].map(|i| (finger, i))) {
        user.write_print(
            &format!("prints/{finger}_{impression}.png"),
            finger,
            impression,
        );
    }
    user
}

#[test]
fn people_are_enrolled_checked_identified_listed_and_removed() {
    let user = user();
    user.is_refused("list db", "db: No such file");
    assert_eq!(
        user.gives("enrol db ann prints/1_1.png prints/1_2.png --finger 2"),
        ""
    );
    user.gives("enrol db ann prints/2_1.png");
    assert_eq!(user.gives("list db"), "ann\t2\t3\t0 2\n");
    assert_eq!(
        column(&user.gives("check db ann prints/1_3.png prints/2_2.png"), 1),
        ["match"]
    );
    assert_eq!(
        column(&user.gives("check db ann prints/3_1.png"), 1),
        ["no-match"]
    );
    let search = "identify db prints/1_3.png prints/3_1.png prints/2_2.png";
    assert_eq!(column(&user.gives(search), 1), ["ann", "no-match", "ann"]);
    assert_eq!(
        column(
            &user.gives(&format!("{search} --together --minutiae-only")),
            1
        ),
        ["ann"]
    );
    user.is_refused(
        "identify prints prints/1_3.png --together",
        "need a registry",
    );
    user.gives("remove db ann");
    assert_eq!(user.gives("list db"), "");
    for line in ["remove db ann", "check db ann prints/1_3.png"] {
        user.is_refused(line, "nobody is enrolled as \"ann\"");
    }
}

#[test]
fn a_refused_enrolment_says_why_and_stores_nothing() {
    let user = user();
    user.write(
        "blank.pgm",
        [&b"P5 300 300 255\n"[..], &[255; 90_000]].concat(),
    );
    user.is_refused(
        "enrol db bob prints/2_1.png blank.pgm",
        "blank.pgm: no finger",
    );
    assert!(!user.path("db").exists());
    user.gives("enrol db ann prints/1_1.png");
    user.is_refused(
        "enrol db bob prints/1_2.png",
        "already enrolled for \"ann\"",
    );
    user.is_refused(
        "enrol db bob prints/2_1.png prints/3_1.png",
        "not of one finger",
    );
    user.is_refused(
        "enrol db bob prints/2_1.png --min-quality 1",
        "2_1.png: bad capture",
    );
    user.is_refused(
        "enrol prints/1_1.png bob prints/2_1.png",
        "does not start as a registry",
    );
    assert_eq!(column(&user.gives("list db"), 0), ["ann"]);
    user.gives("enrol db bob prints/1_2.png --allow-duplicates");
    assert!(user.gives("dedupe db").starts_with("ann\tbob\t"));
}

#[test]
fn an_id_stays_one_cell_and_comes_back_in_json_as_given() {
    let user = user();
    let ids = ["\"a\"\tb\r\nc\u{2028}", "-=李"];
    for id in ids {
        let mut enrol = user.command("enrol --allow-duplicates db --");
        assert!(
            enrol
                .args([id, "prints/1_1.png"])
                .status()
                .unwrap()
                .success()
        );
    }
    let cells = ["'\"a\"\\tb\\r\\nc\\u{2028}", "'-=李"];
    assert_eq!(column(&user.gives("list db"), 0), cells);
    assert_eq!(column(&user.gives("identify db prints/1_2.png"), 1), cells);
    assert_eq!(user.gives("dedupe db --clusters"), cells.join("\t") + "\n");
    assert_eq!(column(&user.gives("export db out"), 0), cells);
    assert_eq!(
        column(&user.gives("import copy out --allow-duplicates"), 0),
        cells
    );
    let person = |line| serde_json::from_str::<Value>(line).unwrap()["person"].take();
    assert!(
        user.gives("list copy --json")
            .lines()
            .map(person)
            .eq(ids.map(Value::from))
    );
}

#[test]
fn a_registry_is_sealed_and_its_key_changes() {
    let user = user();
    user.gives("keygen old");
    user.gives("keygen new");
    user.is_refused("keygen old", "exists");
    user.gives("enrol db ann prints/1_1.png --key old");
    user.is_refused("identify db prints/1_2.png", "no key was given");
    user.gives("rekey db --key old --new-key new");
    user.is_refused("list db --key old", "wrong key");
    assert_eq!(
        column(&user.gives("check db ann prints/1_2.png --key new"), 1),
        ["match"]
    );
    user.gives("rekey db --key new --unseal");
    assert_eq!(column(&user.gives("list db"), 0), ["ann"]);
}

#[test]
fn folders_records_and_galleries_are_imported() {
    let user = user();
    let (lines, said) = user.ends(1, "import first prints");
    assert_eq!(column(&lines, 0), ["1_1", "2_1", "3_1"]);
    assert!(
        said.contains("not enrolled as \"1_2\"") && said.ends_with("3 file(s) done, 6 left out\n"),
        "{said}"
    );
    user.gives("import db prints --by-prefix");
    user.gives("export db records --to ansi");
    user.gives("import copy records");
    assert_eq!(
        user.gives("list copy"),
        "1\t1\t3\t0\n2\t1\t3\t0\n3\t1\t3\t0\n"
    );

    user.write_print("more/1.png", 4, 1);
    assert!(user.ends(2, "import copy more").1.contains("id is taken"));

    user.gives("identify prints --save gallery");
    assert_eq!(
        column(&user.ends(1, "import numbered gallery").0, 0),
        ["0", "3", "6"]
    );
    assert!(
        user.ends(2, "import copy gallery")
            .1
            .contains("nothing could be imported")
    );
}

#[test]
fn a_folder_and_a_gallery_are_deduplicated() {
    let user = user();
    let pairs = user.gives("dedupe prints");
    assert_eq!(column(&pairs, 0)[..3], ["1_1", "1_1", "1_2"]);
    assert_eq!(column(&pairs, 1)[..3], ["1_2", "1_3", "1_3"]);
    assert_eq!(pairs.lines().count(), 9);
    user.gives("identify prints --save gallery");
    assert_eq!(
        user.gives("dedupe gallery --clusters"),
        "0\t1\t2\n3\t4\t5\n6\t7\t8\n"
    );
}
