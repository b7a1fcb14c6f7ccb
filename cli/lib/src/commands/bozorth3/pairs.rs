//! The pairs of files that BOZORTH3's arguments name.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::args::{Args, Settings};

/// Each probe with its gallery file, and how many files were left with no partner.
pub fn of(args: &Args, settings: &Settings) -> Result<(Vec<[PathBuf; 2]>, usize)> {
    let listed = |list: &Option<PathBuf>, lines| list.as_deref().map(|list| read(list, lines));
    let probes = listed(&args.probe_list, &settings.probe_lines).transpose()?;
    let galleries = listed(&args.gallery_list, &settings.gallery_lines).transpose()?;
    let mates = listed(&args.mates, &(1..=usize::MAX)).transpose()?;

    let has_probes = args.probe.is_some() || probes.is_some();
    let has_galleries = args.gallery.is_some() || galleries.is_some();
    match mates.is_some() || (has_probes && has_galleries) {
        true => ensure!(
            args.files.is_empty(),
            "the options name both sides, so no xyt file may follow"
        ),
        false => ensure!(!args.files.is_empty(), "no xyt files are named"),
    }
    if !has_probes && !has_galleries {
        ensure!(
            args.files.len().is_multiple_of(2),
            "the xyt files must come in pairs"
        );
        let (pairs, odd) = mates.as_ref().unwrap_or(&args.files).as_chunks();
        return Ok((pairs.to_vec(), odd.len()));
    }

    let [probes, galleries] =
        [probes, galleries].map(|list| list.unwrap_or_else(|| args.files.clone()));
    let (probes, galleries) = match (args.probe.clone(), args.gallery.clone()) {
        (Some(probe), Some(gallery)) => (vec![probe], vec![gallery]),
        (Some(probe), None) => (vec![probe; galleries.len()], galleries),
        (None, Some(gallery)) => {
            let galleries = vec![gallery; probes.len()];
            (probes, galleries)
        }
        // Two lists go side by side, not each with each.
        (None, None) => (probes, galleries),
    };
    let unpaired = probes.len().abs_diff(galleries.len());
    Ok((
        probes.into_iter().zip(galleries).map(Into::into).collect(),
        unpaired,
    ))
}

fn read(list: &Path, lines: &RangeInclusive<usize>) -> Result<Vec<PathBuf>> {
    let text = std::fs::read_to_string(list).with_context(|| list.display().to_string())?;
    let numbered = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let names = numbered.filter(|(number, name)| lines.contains(number) && !name.is_empty());
    Ok(names.map(|(_, name)| name.into()).collect())
}
