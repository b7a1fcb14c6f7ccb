//! What the benchmarks of the gallery share.
#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod distractors;

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use cpu_time::ThreadTime;
use minutia::dataset::Set;
use minutia::matching::SearchOptions;
use minutia::{Gallery, Template};

use crate::data;
use distractors::Distractors;

/// The size of the gallery that `ratio search` and the accuracy are measured on.
pub const TEMPLATES: u64 = 100_000;
/// Each size, and how many ids each further distractor is added under to get there. The copies
/// spare minutes of enrolment, and take the same time and memory as any other template.
pub const SIZES: [(u64, u64); 3] = [(10_000, 1), (TEMPLATES, 1), (1_000_000, 30)];
const ROUNDS: usize = 3;

/// One print from the start of each set, and one from its middle.
pub fn some_probes(sets: &[Set]) -> Result<Vec<Template>> {
    let prints = (sets.iter()).flat_map(|set| set.prints.iter().step_by(set.prints.len() / 2 + 1));
    prints
        .map(|print| Ok(Template::from_image(&print.image)?))
        .collect()
}

/// The mean over `probes` of the seconds that the fastest of a few searches took.
///
/// One thread is timed by its processor time, as the peers are. Several are timed by the wall
/// clock, and so need idle cores.
pub fn seconds_per_search(gallery: &Gallery, probes: &[Template], threads: usize) -> Result<f64> {
    let options = SearchOptions {
        threads,
        ..SearchOptions::default()
    };
    let mut fastest = vec![f64::MAX; probes.len()];
    for _ in 0..ROUNDS {
        for (probe, fastest) in probes.iter().zip(&mut fastest) {
            let (wall, own) = (Instant::now(), ThreadTime::now());
            black_box(gallery.search(probe, &options)?);
            let took = if threads == 1 {
                own.elapsed()
            } else {
                wall.elapsed()
            };
            *fastest = fastest.min(took.as_secs_f64());
        }
    }
    Ok(fastest.iter().sum::<f64>() / probes.len() as f64)
}

/// The microseconds that a search on one thread takes for each of [`TEMPLATES`], short list
/// included: for probes with texture, and without. It also prints the first for two threads.
pub fn micros_per_template(test: &[Set]) -> Result<[f64; 2]> {
    let distractors = Distractors::new(&data::sets(&data::root()?, "train", "mindtct")?)?;
    let mut gallery = Gallery::new();
    distractors.fill(&mut gallery, TEMPLATES, 1)?;
    let probes = some_probes(test)?;
    let micros = |threads| -> Result<f64> {
        Ok(seconds_per_search(&gallery, &probes, threads)? * 1e6 / TEMPLATES as f64)
    };
    let (one, two) = (micros(1)?, micros(2)?);
    let bare = Vec::from_iter(probes.iter().map(Template::without_texture));
    let bare = seconds_per_search(&gallery, &bare, 1)? * 1e6 / TEMPLATES as f64;
    println!("search    {one:>10.3} us a template of {TEMPLATES}");
    println!(
        "search    {two:>10.3} us on two threads: {:.2} times as fast",
        one / two
    );
    println!("search    {bare:>10.3} us for a probe without texture");
    Ok([one, bare])
}
