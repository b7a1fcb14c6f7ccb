//! The files that users bring, each with the result that its folder's README gives.
#![cfg(unix)]

mod user;

use std::collections::BTreeSet;

use minutia::formats::Record;
use serde_json::Value;
use user::{User, assert_decision, column};

/// A user who has those files.
fn user() -> User {
    let user = User::new();
    for entry in std::fs::read_dir(user::data().join("formats/users")).unwrap() {
        let path = entry.unwrap().path();
        user.link(path.file_name().unwrap().to_str().unwrap(), &path);
    }
    user
}

fn converted(user: &User, file: &str, to: &str) -> Record {
    let named = user.gives(&format!("convert {file} --to {to} --out out"));
    Record::from_bytes(&user.read(column(&named, 1)[0])).unwrap()
}

/// Of the fingers that have one. A card's boxes also show scraps of their neighbours.
fn positions(user: &User, file: &str) -> Vec<u8> {
    let views = converted(user, file, "iso").views;
    views
        .iter()
        .map(|view| view.finger)
        .filter(|&position| position != 0)
        .collect()
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn each_form_of_the_probe_matches_its_mate() {
    let user = user();
    for file in [
        "ppi-255.wsq",
        "700dpi-untagged.png",
        "base64.txt",
        "digitalpersona.xml",
        "r307-4bit.raw --size 256x288",
        "print.jp2",
        "compact-card.bin --from compact",
        "amendment1.ansi2009",
        "area-one-over.iso",
    ] {
        assert_decision(&user.gives(&format!("compare mate.png {file}")), "match");
    }
    user.is_refused(
        "compare raw-12-extra.raw mate.png --size 320x400",
        "128012 bytes, but 320x400 raw pixels take 128000",
    );
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn a_wrong_resolution_neither_makes_nor_breaks_a_match() {
    let user = user();
    for (other, decision) in [
        ("stranger-tagged-300", "no-match"),
        ("mate-of-tagged-300", "match"),
    ] {
        assert_decision(
            &user.gives(&format!("compare 500dpi-tagged-300.png {other}.png")),
            decision,
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn conversions_translate_or_say_what_they_cannot() {
    let user = user();
    let counts = converted(&user, "counts-2005.iso", "iso2011").views[0]
        .extensions()
        .unwrap();
    assert_eq!(counts[0].data, [1, 1, 2, 1, 1, 3, 5, 1, 4, 3, 1, 255, 255]);

    user.is_refused("convert contactless-slap.iso2011 --to iso", "contactless");
    let (_, said) = user.ends(0, "convert contactless-slap.iso2011 --to ansi");
    assert!(said.contains("lacks 1 finger or impression code"), "{said}");
    let view = converted(&user, "contactless-slap.iso2011", "ansi")
        .views
        .remove(0);
    assert_eq!((view.finger, view.impression), (0, 9));

    let xyt = user
        .gives("convert quality-failed.iso2011 --to xyt")
        .replace(' ', "\t");
    assert_eq!(column(&xyt, 3)[..3], ["0", "50", "100"]);
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn each_flat_finger_of_the_card_matches_its_rolled_one_alone() {
    let user = user();
    let card = "nist-type-4-tpcard.an2";
    assert_eq!(
        positions(&user, card),
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 9, 8, 7, 6, 1, 2, 3, 4, 5]
    );
    user.gives(&format!("extract {card} --template fingers"));
    for rolled in 1..=10 {
        let name = format!("nist-type-4-tpcard#{rolled}.template");
        user.write(
            &format!("rolled/{rolled}.template"),
            user.read(&format!("fingers/{name}")),
        );
    }
    let searches = user.gives(&format!("identify rolled {card} --fpir 0.001 --json"));
    for search in searches.lines().map(|line| line.parse::<Value>().unwrap()) {
        let (position, hits) = (
            search["position"].to_string(),
            search["hits"].as_array().unwrap(),
        );
        assert!(hits.len() == 1 && hits[0]["name"] == position, "{search}");
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_tagged_records_of_a_transaction_give_their_fingers() {
    let user = user();
    let slaps = positions(&user, "nist-type-14-amp-nqm-utf8.an2");
    assert_eq!(slaps, [6, 1, 2, 3, 4, 5, 10, 8, 7]);
    let hits = user.gives("identify nist-type-4-tpcard.an2 nist-type-14-amp-nqm-utf8.an2");
    let found = BTreeSet::from_iter(column(&hits, 1));
    assert!(
        (2..=5).all(|rolled| found.contains(&*format!("nist-type-4-tpcard#{rolled}"))),
        "{hits}"
    );

    let both = user.gives("compare nist-type-9-14-m1.an2 nist-type-9-14-m1.an2 --each");
    assert_eq!(column(&both, 3), ["match"; 4]);
    for view in converted(&user, "nist-type-9-14-m1.an2", "ansi").views {
        assert_eq!(
            (view.width, view.height, view.dpi(), view.finger),
            (800, 768, Some(500.0), 8)
        );
    }
}

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn image_records_give_their_images() {
    let user = user();
    for (file, position) in [
        ("mosip-left-index.iso", "7"),
        ("mosip-right-thumb.iso", "1"),
    ] {
        assert_eq!(
            column(&user.gives(&format!("inspect {file}")), 1),
            [position]
        );
    }
    let drawing = minutia::Image::open(user.path("idemia-annex-c.fir")).unwrap();
    assert_eq!(
        (drawing.width(), drawing.height(), drawing.dpi()),
        (375, 625, 500.0)
    );
}
