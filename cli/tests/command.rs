//! Every subcommand on generated prints, and on bad files.

mod user;

use minutia::Image;
use minutia::formats::{XytForm, write_xyt};
use minutia::synthetic::Finger;
use user::{User, assert_decision, assert_line_starts, assert_xyt};

/// `a.png` and its minutiae in both conventions, a mate, a stranger, and a blank.
fn user_with_files() -> User {
    let user = User::new();
    for (name, finger, impression) in [("a", 1, 3), ("mate", 1, 2), ("stranger", 9, 1)] {
        let print = Finger::new(finger).print(impression);
        user.write(&format!("{name}.png"), print.image.to_png().unwrap());
        let height = print.image.height();
        for (extension, form) in [("xyt", XytForm::Native { height }), ("m1", XytForm::M1)] {
            let text = write_xyt(&print.minutiae, form).unwrap();
            user.write(&format!("{name}.{extension}"), text);
        }
    }
    let white = Image::new(vec![255; 300 * 300], 300, 300, 500.0).unwrap();
    user.write("white.png", white.to_png().unwrap());
    user
}

/// Two impressions of each of three fingers, among stray files.
fn add_folder(user: &User, folder: &str) {
    for (finger, impression) in (1..=3).flat_map(|finger| [(finger, 1), (finger, 2)]) {
        let png = Finger::new(finger).print(impression).image.to_png();
        user.write(&format!("{folder}/{finger}_{impression}.PNG"), png.unwrap());
    }
    for stray in ["Thumbs.db", "._1_1.png"] {
        user.write(&format!("{folder}/{stray}"), "");
    }
}

fn user_with_folder() -> User {
    let user = user_with_files();
    add_folder(&user, "my prints");
    user
}

#[test]
fn verify_keeps_or_scores_the_candidates() {
    let user = user_with_files();
    let count = String::from_utf8(user.read("a.xyt"))
        .unwrap()
        .lines()
        .count();
    for verifier in ["wedge", "gabor", "fused", "default"] {
        let line = format!("verify a.png a.xyt --verifier {verifier}");
        assert_xyt(&user.gives(&line));
        let scores = user.gives(&format!("{line} --scores"));
        let is_probability = |line: &&str| (0.0..=1.0).contains(&line.parse::<f32>().unwrap());
        assert_eq!(scores.lines().filter(is_probability).count(), count);
    }
    assert_xyt(&user.gives("verify a.png a.m1 --from m1 --picture kept.svg"));
    assert!(user.read("kept.svg").ends_with(b"</svg>\n"));

    user.is_refused("verify a.png a.m1", "as in -m1; say --from m1");
    user.is_refused("verify a.png a.png", "a.png: unsupported: not an xyt");
}

#[test]
fn extract_stores_a_template_that_compare_reads() {
    let user = user_with_files();
    assert_xyt(&user.gives("extract a.png --template a.template"));
    assert_decision(&user.gives("compare a.template mate.xyt"), "match");
    assert_decision(&user.gives("compare a.png stranger.png"), "no-match");
    assert_eq!(
        user.gives("compare a.template mate.png"),
        user.gives("compare a.png mate.png")
    );

    user.is_refused("extract white.png", "white.png: no finger");
    // The ridges overrule a wrong resolution, unless it is pinned.
    let [overruled, pinned] = ["", "--pin-dpi"].map(|pin| {
        user.gives(&format!(
            "extract a.png --dpi 900 {pin} --template wrong.template"
        ));
        let line = user.gives(&format!("compare wrong.template mate.png {pin}"));
        line.split(' ').next().unwrap().parse::<f32>().unwrap()
    });
    assert!(
        overruled > 40.0 && pinned < overruled / 2.0,
        "{overruled} {pinned}"
    );
    user.is_refused("extract a.png --min-contrast 120", "bad capture");
}

#[test]
fn what_is_assumed_is_noted_with_its_option() {
    let user = user_with_files();
    let image = Image::open(user.path("a.png")).unwrap();
    user.write("a.raw", image.pixels());
    let line = format!("extract a.raw --size {}x{}", image.width(), image.height());
    let (result, said) = user.ends(0, &line);
    assert_eq!(result, user.gives("extract a.png --template a.template"));
    assert_eq!(
        said,
        "note: a.raw: no usable resolution, so 500 dpi is assumed (see --dpi)\n"
    );
    let (_, said) = user.ends(0, "convert a.template --to min");
    assert!(said.ends_with("is assumed (see --size)\n"), "{said}");
}

#[test]
fn convert_needs_a_size_only_to_leave_the_native_form() {
    let user = user_with_files();
    assert_eq!(
        user.gives("convert a.xyt --to xyt").as_bytes(),
        user.read("a.xyt")
    );
    user.write("a.min", user.gives("convert a.xyt --size 600x600 --to min"));
    assert!(user.gives("convert a.min --to iso").starts_with("FMR\0"));
    user.is_refused(
        "convert a.xyt --to iso",
        "a.xyt: it does not state its image's size: give --size",
    );
    assert!(user.gives("convert a.png --to iso").starts_with("FMR\0"));
}

#[test]
fn identify_searches_a_folder_or_a_saved_gallery() {
    let user = user_with_folder();
    let hits = user.gives("identify my~prints a.png stranger.png");
    assert!(
        hits.starts_with("a.png\t1_") && hits.ends_with("stranger.png\tno-match\n"),
        "{hits}"
    );
    let ids = user.gives("identify my~prints --save saved");
    assert!(ids.starts_with("0\t1_1\n1\t1_2\n"), "{ids}");
    let by_id = hits.replace("\t1_1\t", "\t0\t").replace("\t1_2\t", "\t1\t");
    assert_eq!(user.gives("identify saved a.png stranger.png"), by_id);
}

#[test]
fn a_print_that_is_left_out_gives_status_one_and_the_result() {
    let user = user_with_folder();
    user.write("my prints/blank.png", user.read("white.png"));
    let (hits, said) = user.ends(1, "identify my~prints a.png");
    assert!(hits.starts_with("a.png\t1_"), "{hits}");
    assert!(
        said.contains("blank.png: not enrolled: no finger"),
        "{said}"
    );
    // To a measurement, a refused print is a result.
    let rates = user.gives("evaluate my~prints --pipeline builtin");
    assert_line_starts(&rates, "failed to extract \"blank\"");
}

#[test]
fn evaluate_scores_every_pair_with_every_pipeline() {
    let user = user_with_folder();
    let with_nbis = [
        "",
        "-twist",
        "-dropped",
        "-verified",
        "-verified-twist",
        "-templates",
    ];
    let with_nbis = with_nbis.map(|rest| format!("nbis{rest}"));
    for pipeline in with_nbis.iter().map(String::as_str).chain(["builtin"]) {
        let rates = user.gives(&format!(
            "evaluate my~prints --pipeline {pipeline} --scores scores.tsv"
        ));
        assert_line_starts(&rates, &format!("{pipeline} my prints"));
        assert_line_starts(&rates, "EER");
        let scores = String::from_utf8(user.read("scores.tsv")).unwrap();
        assert_eq!(scores.lines().count(), 15);
    }
    assert_line_starts(&user.gives("evaluate --read scores.tsv"), "EER");
}

#[test]
fn rist_and_audit_give_their_reports() {
    let user = user_with_folder();
    assert_line_starts(&user.gives("rist my~prints --pipeline builtin"), "Control");
    assert_line_starts(&user.gives("audit a.png a.png"), "rewritten: 0.00%");
    assert_line_starts(&user.gives("audit a.png --others mate.png"), "confirmed: ");
}

/// With a data folder `own`, of two impressions of each of `fingers`.
fn user_with_data(fingers: u64) -> User {
    let user = user_with_files();
    let mut table = String::from("image\tx\ty\tdegrees\tkind\tconfidence\n");
    for (finger, index) in (1..=fingers).flat_map(|finger| [(finger, 1), (finger, 2)]) {
        let print = Finger::new(finger).print(index);
        user.write(
            &format!("own/train/set/{finger}_{index}.png"),
            print.image.to_png().unwrap(),
        );
        for minutia in print.minutiae {
            let (x, y, degrees) = (minutia.x, minutia.y, minutia.direction.degrees());
            table += &format!("{finger}_{index}\t{x}\t{y}\t{degrees}\tunknown\t1\n");
        }
    }
    user.write("own/minutiae/reference/set.tsv", &table);
    user.write("own/minutiae/mindtct/set.tsv", table);
    user
}

#[test]
fn train_all_fits_scores_to_a_new_descriptor_and_the_other_commands_use_both() {
    let user = user_with_data(18);
    let listed =
        user.gives("train all --only geometry --afresh --steps 90 --seed 3 --data own --out mine");
    assert_line_starts(&listed, "geometry_scores.model\teer ");
    let manifest = minutia::train::Manifest::open(user.path("mine")).unwrap().0;
    assert!(
        manifest
            .keys()
            .eq(["geometry.model", "geometry_scores.model"])
    );
    let entry = &manifest["geometry.model"];
    assert!(!entry.inherited && entry.seed == Some(3) && entry.data_sha256.is_some());

    let own = user.gives("compare a.xyt mate.png --models mine");
    assert_decision(&own, "match");
    assert_ne!(own, user.gives("compare a.xyt mate.png"));

    // One stage alone gives the same file.
    user.gives(
        "train geometry-scores --models mine --steps 90 --seed 3 --data own --out again.model",
    );
    assert!(user.read("again.model") == user.read("mine/geometry_scores.model"));
    std::fs::remove_file(user.path("mine/geometry_scores.model")).unwrap();
    user.is_refused("compare a.xyt mate.png --models mine", "fit them again");
    // A student that has not learnt from its teacher does not pass for it.
    user.gives("train geometry --steps 2 --data own --out mine/geometry.model");
    user.is_refused("compare a.xyt mate.png --models mine", "fit them again");
}

#[test]
fn train_all_makes_touch_models_that_fit_each_other() {
    let user = user_with_data(12);
    let listed =
        user.gives("train all --only keypoints,ridge-judge --steps 2 --data own --out mine");
    assert_line_starts(&listed, "touch_scores.model");
    user.gives("inspect a.png --models mine");
    std::fs::remove_file(user.path("mine/touch_scores.model")).unwrap();
    user.is_refused("inspect a.png --models mine", "fit them again");
}

#[test]
fn train_fine_tunes_a_model_that_verify_uses() {
    let user = user_with_data(2);
    let wrote = user.gives("train verifier --fine-tune --steps 2 --data own --out own.model");
    assert_line_starts(&wrote, "wrote own.model");
    assert_xyt(&user.gives("verify a.png a.xyt --model own.model"));
    user.is_refused(
        "train verifier --data own --out missing/own.model",
        "missing/own.model: ",
    );
}

#[test]
fn a_bad_file_is_named_in_one_line() {
    let user = user_with_folder();
    user.write("empty.png", "");
    user.write("cut.png", &user.read("a.png")[..3000]);
    for bad in ["missing.png", "empty.png", "cut.png"] {
        for line in [
            "extract BAD",
            "verify BAD a.xyt",
            "compare a.png BAD",
            "identify my~prints BAD",
            "audit a.png BAD",
            "evaluate BAD --pipeline nbis",
            "rist BAD --pipeline nbis",
        ] {
            user.is_refused(&line.replace("BAD", bad), &format!("{bad}: "));
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error_and_not_a_panic() {
    let user = user_with_folder();
    user.gives("evaluate my~prints --pipeline builtin --scores scores.tsv");
    for line in [
        "compare a.png a.png",
        "evaluate --read scores.tsv",
        "rist my~prints --pipeline builtin",
        "audit a.png a.png",
        "completions bash",
        "man",
        "--help",
    ] {
        let full = std::fs::File::options().write(true).open("/dev/full");
        user::assert_refused(user.command(line).stdout(full.unwrap()), "stdout");
    }
}

#[test]
fn the_command_describes_itself() {
    let user = User::new();
    let version = concat!("minutia ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(user.gives("--version"), version);
    for wrong in ["", "frobnicate", "compare a.png", "train"] {
        let (result, said) = user.ends(2, wrong);
        assert!(
            result.is_empty() && said.contains("Usage: minutia"),
            "{said}"
        );
    }
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            user.gives(&format!("completions {shell}"))
                .contains("minutiae-only")
        );
    }
    assert_line_starts(&user.gives("man"), ".TH minutia 1");
    user.gives("man --out man1");
    let page = String::from_utf8(user.read("man1/minutia-compare.1")).unwrap();
    assert!(page.contains("fmr"), "{page}");
}
