//! The command on real prints, and on the files that NIST's own programs wrote for them.
#![cfg(unix)]

mod user;

use std::os::unix::fs::symlink;

use user::{User, assert_decision, assert_line_starts, assert_xyt};

/// A user with the data folder as `data`, one set as `prints`, and NIST's files as `nbis`.
fn user_with_data() -> User {
    let (data, user) = (user::data(), User::new());
    for (name, folder) in [
        ("data", ""),
        ("prints", "test/fvc2002-db1b"),
        ("nbis", "formats/nbis"),
    ] {
        symlink(data.join(folder).canonicalize().unwrap(), user.path(name)).unwrap();
    }
    user
}

/// Two impressions of each of three fingers.
fn copy_prints(user: &User, folder: &str) {
    for name in ["101_1", "101_2", "102_1", "102_2", "103_1", "103_2"] {
        user.write(
            &format!("{folder}/{name}.png"),
            user.read(&format!("prints/{name}.png")),
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn mindtct_s_files_are_verified_and_converted() {
    let user = user_with_data();
    let count = String::from_utf8(user.read("nbis/101_1.xyt"))
        .unwrap()
        .lines()
        .count();
    let verify = "verify prints/101_1.png";
    for verifier in ["wedge", "gabor", "fused", "default"] {
        let line = format!("{verify} nbis/101_1.xyt --verifier {verifier}");
        assert_xyt(&user.gives(&line));
        assert_eq!(
            user.gives(&format!("{line} --scores")).lines().count(),
            count
        );
    }
    assert_xyt(&user.gives(&format!("{verify} nbis/101_1.m1.xyt --from m1")));
    assert!(
        user.gives("convert nbis/101_1.min --to iso")
            .starts_with("FMR")
    );

    user.is_refused(&format!("{verify} nbis/101_1.m1.xyt"), "say --from m1");
    user.is_refused(
        &format!("{verify} nbis/102_1.xyt"),
        "102_1.xyt: the candidates do not fit",
    );
    user.is_refused("convert nbis/101_1.xyt --to iso", "--size");
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn real_prints_are_extracted_compared_and_identified() {
    let user = user_with_data();
    assert_xyt(&user.gives("extract prints/101_1.png --template a.template"));
    assert_decision(&user.gives("compare a.template nbis/101_2.xyt"), "match");
    assert_decision(
        &user.gives("compare prints/101_1.png prints/102_1.png"),
        "no-match",
    );
    copy_prints(&user, "few");
    assert_line_starts(
        &user.gives("identify few prints/101_3.png"),
        "prints/101_3.png\t101_",
    );

    user.is_refused("extract data/not-prints/white.png", "white.png: no finger");
    user.gives("extract prints/101_1.png --dpi 1000 --template wrong.template");
    assert_decision(
        &user.gives("compare wrong.template prints/101_2.png"),
        "match",
    );
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn real_prints_are_measured() {
    let user = user_with_data();
    copy_prints(&user, "few");
    let pipelines = "nbis,nbis-twist,nbis-verified,nbis-verified-twist,nbis-templates,builtin";
    let rates = user.gives(&format!("evaluate few --pipeline {pipelines}"));
    assert_eq!(
        rates.lines().filter(|line| line.starts_with("EER")).count(),
        6
    );
    assert_line_starts(&user.gives("rist few --pipeline builtin"), "Control");
    assert_line_starts(
        &user.gives("audit few/101_1.png few/101_1.png"),
        "rewritten: 0.00%",
    );
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_verifier_is_fine_tuned_on_a_few_real_prints() {
    let user = user_with_data();
    copy_prints(&user, "own/train/fvc2002-db1b");
    symlink(
        user.path("data/minutiae/reference"),
        user.path("own/minutiae/reference"),
    )
    .unwrap();
    let wrote = user.gives("train verifier --fine-tune --steps 2 --data own --out own.model");
    assert_line_starts(&wrote, "wrote own.model");
    assert_xyt(&user.gives("verify prints/101_1.png nbis/101_1.xyt --model own.model"));
}
