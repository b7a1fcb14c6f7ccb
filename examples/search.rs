//! Enrols twenty generated fingers, and searches for one of them and for a stranger.

use minutia::matching::SearchOptions;
use minutia::synthetic::Finger;
use minutia::{Gallery, Result, Template};

fn template(finger: u64, impression: u64) -> Result<Template> {
    Template::from_image(&Finger::new(finger).print(impression).image)
}

fn main() -> Result<()> {
    let mut gallery = Gallery::new();
    for finger in 0..20 {
        gallery.add(finger, &template(finger, 0)?)?;
    }
    for finger in [7, 99] {
        let hits = gallery.search(&template(finger, 1)?, &SearchOptions::default())?;
        match hits.first() {
            Some(hit) => println!("finger {finger}: id {}, score {:.0}", hit.id, hit.score),
            None => println!("finger {finger}: not enrolled"),
        }
    }
    Ok(())
}
