//! The plots of all the runs.

use std::path::Path;

use anyhow::{Context, Result};
use minutia::evaluate::plot;

use super::report::{FMR1000, Run};
use crate::output::save;

pub fn draw(folder: &Path, runs: &[Run]) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let names: Vec<String> = runs.iter().map(Run::name).collect();
    let rates = runs
        .iter()
        .map(|run| run.scores.rates())
        .collect::<Result<Vec<_>, _>>()?;
    let systems: Vec<_> = names.iter().map(String::as_str).zip(&rates).collect();
    save(&folder.join("det.svg"), &plot::det(&systems)?)?;
    save(&folder.join("roc.svg"), &plot::roc(&systems)?)?;

    let (mut improvements, mut rejections) = (Vec::new(), Vec::new());
    for (index, (run, &(name, own))) in runs.iter().zip(&systems).enumerate() {
        let file = format!("scores-{}.svg", index + 1);
        save(&folder.join(file), &plot::distributions(name, &run.scores)?)?;
        let same_prints = |other: &Run| {
            (other.set == run.set || other.set.is_empty())
                && other.scores.names() == run.scores.names()
        };
        if let Some(baseline) = runs[..index].iter().position(same_prints) {
            improvements.push((name, &rates[baseline], own));
        }
        if let Some(qualities) = &run.qualities {
            let threshold = own.at_fmr(FMR1000).threshold;
            rejections.push((
                name,
                run.scores.error_against_rejection(qualities, threshold)?,
            ));
        }
    }
    if !improvements.is_empty() {
        save(
            &folder.join("improvement.svg"),
            &plot::improvement(&improvements)?,
        )?;
    }
    if !rejections.is_empty() {
        let curves: Vec<_> = rejections
            .iter()
            .map(|(name, curve)| (*name, &curve[..]))
            .collect();
        save(
            &folder.join("rejection.svg"),
            &plot::error_against_rejection(&curves)?,
        )?;
    }
    Ok(())
}
