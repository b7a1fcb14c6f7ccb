//! Measures the registry and deduplication against the gallery, on `MINUTIA_DATA`:
//! `cargo bench --bench registry [-- PART...]`.

#[path = "../../tests/data/mod.rs"]
mod data;
mod dedupe;
#[path = "../measure/mod.rs"]
mod measure;
mod scale;
#[path = "../search/mod.rs"]
mod search;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use minutia::Gallery;
use search::distractors::Distractors;
use search::{SIZES, TEMPLATES, some_probes};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Time and memory at 10,000 and 100,000 templates
    Scale,
    /// The same at a million, which needs 15 GB of memory and 10 of disk
    Million,
    /// A sample of the deduplication of 100,000 templates
    Dedupe,
    /// All of it, in twenty minutes of one core
    DedupeAll,
    /// Deduplication on each number of threads, which needs idle cores
    Threads,
}

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["scale", "dedupe", "threads"])]
    parts: Vec<Part>,
    /// Loads this file, and prints the time and the memory
    #[arg(long, hide = true)]
    load: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Args { parts, load, .. } = Args::parse();
    if let Some(path) = load {
        return scale::load_alone(&path);
    }
    let distractors = Distractors::new(&data::sets(&data::root()?, "train", "mindtct")?)?;
    let probes = some_probes(&data::sets(&data::root()?, "test", "mindtct")?)?;
    if parts.contains(&Part::Threads) {
        dedupe::threads(&distractors)?;
    }
    // Each probe has a mate, so that a search has somebody to score.
    let mut gallery = Gallery::new();
    for (id, probe) in (0..).zip(&probes) {
        gallery.add(id, probe)?;
    }
    for (size, copies) in SIZES {
        let part = if size > TEMPLATES {
            Part::Million
        } else {
            Part::Scale
        };
        let wanted = |part: Part| size == TEMPLATES && parts.contains(&part);
        if size > TEMPLATES && !parts.contains(&part) || parts == [Part::Threads] {
            break;
        }
        distractors.fill(&mut gallery, size, copies)?;
        if parts.contains(&part) {
            scale::report(&gallery, &probes)?;
        }
        if wanted(Part::Dedupe) || wanted(Part::DedupeAll) {
            dedupe::against_searches(&gallery, wanted(Part::DedupeAll))?;
        }
    }
    Ok(())
}
