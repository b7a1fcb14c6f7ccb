//! The Rust side of the benchmarks in `python/benches`, which run it.

#[path = "../tests/data/mod.rs"]
mod data;
mod measure;
mod search;

use std::hint::black_box;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Parser, Subcommand};
use measure::{processor_time, used};
use minutia::{Gallery, Image, Template};
use search::distractors::Distractors;

#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    task: Option<Task>,
    /// Cargo passes this
    #[arg(long, hide = true, global = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Task {
    /// For each job that is named on standard input, prints its processor seconds on these prints
    Time { prints: Vec<PathBuf> },
    /// Saves a gallery of distinct templates, made from the training prints
    Gallery { size: u64, file: PathBuf },
}

fn main() -> Result<()> {
    match Args::parse().task {
        Some(Task::Time { prints }) => time_jobs(&prints)?,
        Some(Task::Gallery { size, file }) => {
            let training = data::sets(&data::root()?, "train", "mindtct")?;
            let mut gallery = Gallery::new();
            Distractors::new(&training)?.fill(&mut gallery, size, 1)?;
            gallery.save(file)?;
        }
        None => eprintln!("nothing to measure alone: run the scripts in python/benches"),
    }
    Ok(())
}

fn time_jobs(paths: &[PathBuf]) -> Result<()> {
    let images = each(paths, Image::open)?;
    let templates = each(&images, Template::from_image)?;
    let pairs = || (templates.iter()).flat_map(|a| templates.iter().map(move |b| (a, b)));
    for job in std::io::stdin().lines() {
        let job = job?;
        let (time, ()) = processor_time(|| match &*job {
            "files" => used(each(paths, Template::from_file)?),
            "pixels" => used(each(&images, Template::from_image)?),
            "matrix" => used(each(pairs(), |(a, b)| a.score(b))?),
            "compare" => pairs().try_for_each(|(a, b)| used(black_box(a).compare(b)?)),
            _ => bail!("there is no job {job:?}"),
        })?;
        println!("{}", time.as_secs_f64());
    }
    Ok(())
}

fn each<I: IntoIterator, T>(
    items: I,
    work: impl FnMut(I::Item) -> minutia::Result<T>,
) -> minutia::Result<Vec<T>> {
    items.into_iter().map(work).collect()
}
