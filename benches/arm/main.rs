//! Runs each stage once between two calls of `count_mark`, for `benches/arm/count` to count the
//! instructions. It prints a line for each: its name, and how many images or pairs it took.

use std::hint::black_box;

use anyhow::Result;
use minutia::verify::{ConvVerifier, Verifier};
use minutia::{Image, Template};

/// A system call that `plugin.c` sees.
fn count_mark() {
    black_box(std::process::id());
}

fn counted<I, T>(
    name: &str,
    items: &[I],
    work: impl Fn(&I) -> minutia::Result<T>,
) -> Result<Vec<T>> {
    count_mark();
    let results = items
        .iter()
        .map(work)
        .collect::<minutia::Result<Vec<_>>>()?;
    count_mark();
    println!("{name} {}", items.len());
    Ok(black_box(results))
}

fn main() -> Result<()> {
    let paths = std::env::args().skip(1).filter(|word| word != "--bench");
    let images = paths.map(Image::open).collect::<Result<Vec<_>, _>>()?;
    let Some(first) = images.first() else {
        eprintln!("nothing to measure alone: run benches/arm/count");
        return Ok(());
    };
    // Loading the models does not count.
    Template::from_image(first)?.quality();

    let lists = counted("MINDTCT", &images, minutia_nbis::mindtct)?;
    let given = Vec::from_iter(images.iter().zip(&lists));
    counted("verify", &given, |(image, list)| {
        ConvVerifier::embedded().verify(image, list)
    })?;
    let templates = counted("extract", &images, Template::from_image)?;
    let pairs = Vec::from_iter((0..images.len()).flat_map(|b| (0..b).map(move |a| (a, b))));
    counted("BOZORTH3", &pairs, |&(a, b)| {
        minutia_nbis::bozorth3(&lists[a], &lists[b])
    })?;
    counted("match", &pairs, |&(a, b)| templates[a].score(&templates[b]))?;
    Ok(())
}
