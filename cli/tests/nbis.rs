//! `mindtct` and `bozorth3` as NBIS's manual pages describe them, on generated prints.

mod user;

use minutia::Image;
use minutia::formats::MinFile;
use user::{User, assert_xyt};

/// The files of `a`, of its `mate` and of a `stranger`.
fn user_with_xyt(flags: &str) -> User {
    let user = User::new();
    for (name, finger, impression) in [("a", 1, 1), ("mate", 1, 2), ("stranger", 2, 1)] {
        user.write_print(&format!("{name}.png"), finger, impression);
        assert_eq!(
            user.ends(0, &format!("mindtct {flags} {name}.png {name}")),
            Default::default()
        );
    }
    user
}

fn decisions(scores: &str) -> Vec<bool> {
    scores
        .lines()
        .map(|score| score.parse::<u32>().unwrap() >= 40)
        .collect()
}

#[test]
fn mindtct_writes_the_same_minutiae_as_xyt_and_min() {
    let user = user_with_xyt("-b");
    let xyt = String::from_utf8(user.read("a.xyt")).unwrap();
    assert_xyt(&xyt);
    let min = MinFile::from_bytes(&user.read("a.min")).unwrap();
    assert_eq!(
        (min.width, min.height, min.minutiae.len()),
        (320, 400, xyt.lines().count())
    );

    let white = Image::new(vec![255; 300 * 300], 300, 300, 500.0).unwrap();
    user.write("white.png", white.to_png().unwrap());
    assert!(
        user.ends(0, "mindtct white.png white.1")
            .1
            .contains("no finger")
    );
    assert_eq!(user.gives("bozorth3 white.1.xyt a.xyt"), "0\n");
}

#[test]
fn m1_files_score_with_m1() {
    let user = user_with_xyt("-m1");
    assert_eq!(
        decisions(&user.gives("bozorth3 -m1 a.xyt mate.xyt a.xyt stranger.xyt")),
        [true, false]
    );
    user.is_refused("compare a.xyt mate.xyt", "as in -m1");
}

#[test]
fn every_way_to_name_the_pairs_gives_the_same_scores() {
    let user = user_with_xyt("");
    let scores = user.gives("bozorth3 a.xyt stranger.xyt a.xyt mate.xyt");
    assert_eq!(decisions(&scores), [false, true]);
    user.write("others.lis", "stranger.xyt\r\nmate.xyt\r\n");
    user.write("same.lis", "a.xyt\na.xyt\n");
    user.write("mates.lis", "a.xyt\nstranger.xyt\na.xyt\nmate.xyt\n");
    for words in [
        "-p a.xyt stranger.xyt mate.xyt",
        "-g a.xyt stranger.xyt mate.xyt",
        "-p a.xyt -G others.lis",
        "-g a.xyt -P others.lis",
        "-P same.lis stranger.xyt mate.xyt",
        "-G others.lis a.xyt a.xyt",
        "-P same.lis -G others.lis",
        "-l -A maxfiles=20000 -M mates.lis",
    ] {
        assert_eq!(user.gives(&format!("bozorth3 {words}")), scores, "{words}");
    }
    assert_eq!(
        decisions(&user.gives("bozorth3 -p a.xyt -A glines=2-2 -G others.lis")),
        [true]
    );
    assert_eq!(user.gives("bozorth3 -n 9 -p a.xyt -g mate.xyt"), "0\n");
    assert_eq!(
        user.gives("bozorth3 -A minminutiae=199 a.xyt mate.xyt"),
        "0\n"
    );
}

#[test]
fn the_output_is_filtered_laid_out_and_sent_as_asked() {
    let user = user_with_xyt("");
    let (all, score) = (
        "-p a.xyt stranger.xyt mate.xyt a.xyt",
        user.gives("bozorth3 a.xyt mate.xyt"),
    );
    assert_eq!(
        user.gives(&format!("bozorth3 -T 40 -A outfmt=g {all}")),
        "mate.xyt\na.xyt\n"
    );
    assert_eq!(
        user.gives(&format!(
            "bozorth3 -T {} -q -A outfmt=pgs {all}",
            score.trim()
        )),
        format!("a.xyt mate.xyt {score}")
    );
    user.write("scores/old", "");
    for (words, file) in [
        ("-o x", "x"),
        ("-O scores", "scores/a.xyt.scr"),
        ("-O scores -o y", "scores/y"),
    ] {
        assert_eq!(
            user.gives(&format!("bozorth3 {words} -p a.xyt mate.xyt")),
            ""
        );
        assert_eq!(user.read(file), score.as_bytes());
    }
}

#[test]
fn an_error_is_named_and_gives_status_one() {
    let user = user_with_xyt("");
    for (line, cause) in [
        ("bozorth3 -z a.xyt mate.xyt", "'-z'"),
        ("bozorth3 -A rfd=3 a.xyt mate.xyt", "-A rfd=3"),
        ("bozorth3 -q a.xyt mate.xyt", "-T"),
        ("bozorth3 a.xyt", "in pairs"),
        ("bozorth3 -O scores a.xyt mate.xyt", "-O needs"),
        ("mindtct -m2 a.png a", "'2'"),
        ("mindtct missing.png a", "missing.png"),
    ] {
        let (result, said) = user.ends(1, line);
        assert!(result.is_empty() && said.contains(cause), "{line}: {said}");
    }
    // A later score would take the missing one's line.
    let (scores, said) = user.ends(1, "bozorth3 -p a.xyt mate.xyt missing.xyt stranger.xyt");
    assert!(decisions(&scores) == [true] && said.contains("missing.xyt"));
}

#[test]
#[cfg(unix)]
fn a_script_runs_with_the_command_linked_under_nbis_s_names() {
    let user = user_with_xyt("");
    let script = "mindtct -b a.png x && mindtct mate.png y && bozorth3 x.xyt y.xyt";
    assert_eq!(
        user.nbis_script(script),
        user.gives("bozorth3 a.xyt mate.xyt")
    );
    assert!(
        user.nbis_script("bozorth3 -version")
            .contains(env!("CARGO_PKG_VERSION"))
    );
}
