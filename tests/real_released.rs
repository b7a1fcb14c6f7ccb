//! What the first release stored of real prints, against fresh extractions.
#![cfg(feature = "image-files")]

use std::path::PathBuf;

use minutia::matching::SearchOptions;
use minutia::{Gallery, Image, Template};

const MATES: usize = 210;
const LEAST_FOUND: usize = 205;

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn enrolments_are_found_by_template_and_by_gallery_with_and_without_their_texture() {
    let root = PathBuf::from(std::env::var_os("MINUTIA_DATA").expect("MINUTIA_DATA"));
    let stored = root.join("stored-v1");
    let gallery = Gallery::open(stored.join("all.gallery")).unwrap();
    let (mut mates, mut found) = (0, [0; 4]);
    for line in std::fs::read_to_string(stored.join("names.tsv"))
        .unwrap()
        .lines()
    {
        let (id, name) = line.split_once('\t').unwrap();
        let (id, bytes) = (
            id.parse().unwrap(),
            std::fs::read(stored.join(format!("{name}.template"))).unwrap(),
        );
        let enrolled = Template::from_bytes(&bytes).unwrap();
        assert!(enrolled.to_bytes() == bytes && gallery.get(id).unwrap().to_bytes() == bytes);
        let (set, finger) = name.trim_end_matches("_1").rsplit_once('-').unwrap();
        for impression in 2..=8 {
            mates += 1;
            let image = Image::open(root.join(format!("test/{set}/{finger}_{impression}.png")));
            let Ok(probe) = Template::from_image(&image.unwrap()) else {
                continue;
            };
            for (probe, found) in [probe.clone(), probe.without_texture()]
                .iter()
                .zip(found.chunks_mut(2))
            {
                let hits = gallery.search(probe, &SearchOptions::default()).unwrap();
                found[0] += usize::from(enrolled.compare(probe).unwrap().is_match(1e-4));
                found[1] += usize::from(hits.first().is_some_and(|hit| hit.id == id));
            }
        }
    }
    println!("by template and by gallery, with texture and without: {found:?} of {mates}");
    assert!(mates == MATES && found.iter().all(|&found| found >= LEAST_FOUND));
}
