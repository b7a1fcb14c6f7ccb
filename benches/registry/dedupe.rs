//! Deduplication against one search for each template, and on several threads.

use std::time::Instant;

use anyhow::Result;
use minutia::Gallery;
use minutia::gallery::{DedupeOptions, SearchOptions};

use crate::measure::{processor_time, used};
use crate::search::distractors::Distractors;

const SAMPLE: usize = 200;
const THREADED_TEMPLATES: u64 = 3000;

/// A template meets half of the others on average, so a sample against one half stands for the whole.
pub fn against_searches(gallery: &Gallery, is_whole: bool) -> Result<()> {
    let (mut half, mut sample) = (Gallery::new(), Gallery::new());
    for id in gallery.ids() {
        match id as usize % (gallery.len() / SAMPLE) {
            place if place % 2 == 1 => half.add(id, &gallery.get(id)?)?,
            100 => sample.add(id, &gallery.get(id)?)?,
            _ => (),
        }
    }
    let options = DedupeOptions {
        population: Some(gallery.len() as u64),
        ..DedupeOptions::default()
    };
    let search = |id| used(gallery.search(&gallery.get(id)?, &SearchOptions::default())?);
    let searching = processor_time(|| sample.ids().try_for_each(search))?.0 / SAMPLE as u32;
    let deduplicating = match is_whole {
        true => processor_time(|| used(gallery.dedupe(&options)?))?.0 / gallery.len() as u32,
        false => {
            processor_time(|| used(sample.dedupe_against(&half, &options)?))?.0 / SAMPLE as u32
        }
    };
    println!(
        "dedupe of {}: {deduplicating:.1?} a template, and a search {searching:.1?}: {:.2} times as fast",
        gallery.len(),
        searching.div_duration_f64(deduplicating)
    );
    Ok(())
}

pub fn threads(distractors: &Distractors) -> Result<()> {
    let (mut gallery, mut alone) = (Gallery::new(), None);
    distractors.fill(&mut gallery, THREADED_TEMPLATES, 1)?;
    let cores = std::thread::available_parallelism()?.get();
    for threads in (0..=cores.ilog2()).map(|power| 1 << power) {
        let start = Instant::now();
        used(gallery.dedupe(&DedupeOptions {
            threads,
            ..DedupeOptions::default()
        })?)?;
        let took = start.elapsed();
        let times = alone.get_or_insert(took).div_duration_f64(took);
        println!(
            "dedupe of {THREADED_TEMPLATES} on {threads} thread(s): {took:.2?}, {times:.2} times as fast"
        );
    }
    Ok(())
}
