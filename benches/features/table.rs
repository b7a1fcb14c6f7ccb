//! Times a feature on a small and a large input, and prints its row.

use std::time::Duration;

use anyhow::Result;

use crate::measure::processor_time;

/// Work is repeated for this long, and its fastest round counts.
const EFFORT: Duration = Duration::from_millis(60);

/// A small and a large input, each with its description.
pub type Inputs<T> = [(String, T); 2];

pub struct Table<'a> {
    filter: &'a str,
}

impl<'a> Table<'a> {
    pub fn start(filter: &'a str) -> Self {
        println!("| Feature | Small input | Time | Large input | Time |");
        println!("|---|---|--:|---|--:|");
        Self { filter }
    }

    pub fn wants(&self, name: &str) -> bool {
        name.contains(self.filter)
    }

    pub fn row<I, T>(
        &self,
        name: &str,
        inputs: &Inputs<I>,
        work: impl Fn(&I) -> minutia::Result<T>,
    ) -> Result<()> {
        self.row_of(name, inputs, |input| fastest(|| Ok(work(input)?)))
    }

    /// A row whose times `measure` takes itself.
    pub fn row_of<I>(
        &self,
        name: &str,
        inputs: &Inputs<I>,
        measure: impl Fn(&I) -> Result<Duration>,
    ) -> Result<()> {
        if self.wants(name) {
            let [(small, a), (large, b)] = inputs;
            let (a, b) = (shown(measure(a)?), shown(measure(b)?));
            println!("| {name} | {small} | {a} | {large} | {b} |");
        }
        Ok(())
    }
}

/// Other inputs of the same descriptions.
pub fn derived<'a, I, T, E: Into<anyhow::Error>>(
    [(small, a), (large, b)]: &'a Inputs<I>,
    make: impl Fn(&'a I) -> Result<T, E>,
) -> Result<Inputs<T>> {
    let make = |input| make(input).map_err(Into::into);
    Ok([(small.clone(), make(a)?), (large.clone(), make(b)?)])
}

/// Inputs described as so many `things`.
pub fn counted(counts: [usize; 2], things: &str) -> Inputs<usize> {
    counts.map(|count| (format!("{count} {things}"), count))
}

pub fn fastest<T>(work: impl Fn() -> Result<T>) -> Result<Duration> {
    let (mut best, mut spent) = (Duration::MAX, Duration::ZERO);
    while spent < EFFORT {
        let time = processor_time(&work)?.0;
        (best, spent) = (best.min(time), spent + time);
    }
    Ok(best)
}

/// Three digits and a unit.
pub fn shown(time: Duration) -> String {
    let leading = time.as_nanos().max(1).ilog10() as usize % 3;
    format!("{time:.0$?}", 2 - leading)
}
