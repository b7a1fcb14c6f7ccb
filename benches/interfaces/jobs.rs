//! The jobs, as the command's arguments, and the files that they need.

use std::path::Path;

use anyhow::Result;
use minutia::Registry;
use minutia::registry::EnrolOptions;

use crate::search::distractors::Distractors;
use crate::{cut, data};

const TOUCHES: usize = 12;

/// Each job's name and words. What is not in the data is made in `folder`.
pub fn all(folder: &Path) -> Result<Vec<(&'static str, Vec<String>)>> {
    let root = data::root()?;
    let given = |name: &str| root.join(name).display().to_string();
    let made = |name: &str| folder.join(name).display().to_string();
    let [first, second, other] =
        ["101_1", "101_2", "102_1"].map(|name| given(&format!("test/fvc2002-db1b/{name}.png")));
    let [record, card] = ["mosip-left-index.iso", "nist-type-4-tpcard.an2"]
        .map(|name| given(&format!("formats/users/{name}")));

    let prints = data::named_prints("test/fvc2002-db2b")?;
    let mut touches = Vec::new();
    for (index, touch) in cut::touches(&prints[..8], (96, 96), [TOUCHES, 1])
        .concat()
        .iter()
        .enumerate()
    {
        touches.push(made(&format!("{index}.png")));
        std::fs::write(&touches[index], touch.image.to_png()?)?;
    }
    let (touch, whole) = (&touches[TOUCHES], given("test/fvc2002-db2b/101_1.png"));

    let distractors = Distractors::new(&data::sets(&root, "train", "mindtct")?)?;
    let [few, some, many] =
        [100, 1_000, 20_000].map(|people| (made(&format!("{people}.db")), people));
    for (path, people) in [&few, &some, &many] {
        fill(path, *people, &distractors)?;
        crate::in_rust(&["enrol", path, "ann", &first])?;
    }
    let (few, some, many, laptop) = (few.0, some.0, many.0, made("laptop.db"));
    let enrol_touches = |registry, person| {
        let files = touches[..TOUCHES].iter().map(String::as_str);
        Vec::from_iter(["enrol", registry, person].into_iter().chain(files))
    };
    Registry::open_or_create(&laptop)?;
    crate::in_rust(&enrol_touches(&laptop, "ann"))?;

    let jobs = [
        ("the finger of a print", vec!["inspect", &first]),
        ("of an image record in JPEG 2000", vec!["inspect", &record]),
        ("of a ten-print card", vec!["inspect", &card]),
        ("compare two prints", vec!["compare", &first, &second]),
        ("a touch and a print", vec!["compare", touch, &whole]),
        ("enrol among 100", vec!["enrol", &few, "bob", &other]),
        ("among 20,000", vec!["enrol", &many, "bob", &other]),
        // The distractors are made from its owner's prints too, so they would refuse it.
        ("a card among 1", vec!["enrol", &laptop, "bob", &card]),
        ("twelve touches among 100", enrol_touches(&few, "bob")),
        ("check among 20,000", vec!["check", &many, "ann", &second]),
        ("a touch", vec!["check", &laptop, "ann", touch]),
        ("identify among 100", vec!["identify", &few, &second]),
        ("among 20,000", vec!["identify", &many, &second]),
        ("a card among 20,000", vec!["identify", &many, &card]),
        ("deduplicate 100", vec!["dedupe", &few]),
        ("1,000", vec!["dedupe", &some]),
    ];
    let owned =
        |(name, words): (_, Vec<&str>)| (name, words.into_iter().map(String::from).collect());
    Ok(jobs.map(owned).into())
}

fn fill(path: &str, people: u64, distractors: &Distractors) -> Result<()> {
    let options = EnrolOptions {
        allow_duplicates: true,
        min_quality: 0.0,
        ..EnrolOptions::default()
    };
    let registry = Registry::open_or_create(path)?;
    let mut import = registry.import(&options)?;
    for person in 0..people {
        import.enrol(&person.to_string(), [distractors.make(person)?])??;
    }
    Ok(import.commit()?)
}
