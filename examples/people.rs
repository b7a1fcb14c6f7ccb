//! Enrols two people with generated fingers, and checks and identifies them.

use minutia::matching::SearchOptions;
use minutia::synthetic::Finger;
use minutia::{Registry, Result, Template};

fn print(finger: u64, impression: u64) -> Result<Template> {
    Template::from_image(&Finger::new(finger).print(impression).image)
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let registry = Registry::open_or_create(folder.path().join("people.db"))?;
    registry.enrol("ann", [print(1, 1)?, print(1, 2)?])?;
    registry.enrol("bob", [print(2, 1)?])?;
    if let Err(refusal) = registry.enrol("cat", [print(2, 2)?]) {
        println!("cat is refused: {refusal}");
    }

    let checked = registry.check("ann", [print(1, 3)?])?;
    println!("is it ann? {}", checked.is_match(1e-4));
    for hit in registry.identify([print(2, 3)?], &SearchOptions::default())? {
        println!("it is {}, score {:.0}", hit.person, hit.score);
    }
    Ok(())
}
