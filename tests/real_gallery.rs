//! The gallery on real prints.
#![cfg(feature = "image-files")]

mod data;

use minutia::matching::{SearchOptions, Threshold};
use minutia::{Gallery, Template};

/// The default short list is 1% of 100,000 templates, and this is about 1% of the prints here.
const SHORT_LIST: usize = 12;

#[test]
#[ignore = "needs MINUTIA_DATA"]
fn the_first_pass_keeps_the_mates_that_the_matcher_knows() {
    let root = data::root().unwrap();
    let prints = |part| {
        let sets = data::sets(&root, part, "mindtct").unwrap();
        let prints = sets.into_iter().flat_map(|set| set.prints);
        prints.filter_map(|print| Some((print.finger, Template::from_image(&print.image).ok()?)))
    };
    let (mut gallery, mut fingers, mut probes) = (Gallery::new(), Vec::new(), Vec::new());
    for (finger, template) in prints("test") {
        match fingers.iter().position(|known| *known == finger) {
            Some(mate) => probes.push((template, mate as u64)),
            None => {
                gallery.add(fingers.len() as u64, &template).unwrap();
                fingers.push(finger);
            }
        }
    }
    for (_, template) in prints("train") {
        gallery.add(gallery.len() as u64, &template).unwrap();
    }
    let options = SearchOptions {
        count: 1,
        short_list: SHORT_LIST,
        threshold: Threshold::Score(0.0),
        threads: 2,
    };
    let with_and_without = [Template::clone, Template::without_texture];
    for (prepare, least_kept) in with_and_without.into_iter().zip([0.99, 0.97]) {
        let (mut known, mut kept) = (0, 0);
        for (probe, mate) in &probes {
            let probe = prepare(probe);
            let score = probe.compare(&gallery.get(*mate).unwrap()).unwrap().score;
            if score >= 50.0 {
                let hit = gallery.search(&probe, &options).unwrap()[0];
                known += 1;
                kept += u32::from((hit.id, hit.score) == (*mate, score));
            }
        }
        println!("{kept} of {known}");
        assert!(known > 350 && f64::from(kept) >= least_kept * f64::from(known));
    }
}
