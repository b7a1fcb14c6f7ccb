//! The named prints that a measurement takes.

use std::path::PathBuf;

use minutia::Engine;
use minutia::evaluate::{NamedPrint, Naming, Sample};
use minutia::files::{Noted, PrintFile, Wanted};

use crate::arguments::items_of;
use crate::batch::in_batch;
use crate::errors::{Result, invalid, wrong_type};
use crate::notes::{opened, warn_of};
use crate::options::{Keywords, open_options};
use crate::results::Object;
use crate::source::Source;

use pyo3::prelude::*;

/// From a folder, or a dict of names to prints. A file that cannot be read is an error, since rates
/// without it would look better than they are.
pub fn samples(
    prints: &Object,
    wanted: Wanted,
    by_folder: bool,
    threads: isize,
    options: Option<&Keywords>,
) -> Result<Vec<Sample>> {
    let (py, options) = (prints.py(), open_options(options)?);
    let naming = if by_folder {
        Naming::ByFolder
    } else {
        Naming::ByName
    };
    let read = match items_of::<String>(prints)? {
        Some(named) => {
            let source = |(name, print)| Ok((name, Source::new(&print, &options)?));
            let named = named.into_iter().map(source).collect::<Result<Vec<_>>>()?;
            let read = |(name, source): &(String, Source)| {
                let Noted {
                    value: print,
                    notes,
                } = source.print()?;
                let (name, finger) = (name.clone(), naming.finger(name).to_owned());
                Ok(Noted {
                    value: vec![Sample {
                        name,
                        finger,
                        print,
                    }],
                    notes,
                })
            };
            in_batch(py, threads, None, |batch| Ok(batch.map(&named, read)?))?
        }
        None => {
            let folder: PathBuf = prints
                .extract()
                .map_err(|_| wrong_type("a folder, or a dict of names to prints", prints))?;
            let files = opened(py, || Ok(Sample::files(folder, wanted, &options)))?;
            let files = files.into_iter().collect::<minutia::Result<Vec<_>>>()?;
            let read = |file: &PrintFile| {
                Sample::all_in(file, wanted, naming, &options, Engine::embedded())
            };
            in_batch(py, threads, None, |batch| Ok(batch.map(&files, read)?))?
        }
    };
    let mut notes = Vec::new();
    let samples = Vec::from_iter(read.into_iter().flat_map(|more| more.noting(&mut notes)));
    warn_of(py, notes)?;
    Ok(samples)
}

/// The same, where each must be an image.
pub fn images(
    prints: &Object,
    by_folder: bool,
    threads: isize,
    options: Option<&Keywords>,
) -> Result<Vec<NamedPrint>> {
    let image = |sample: Sample| {
        let refusal = invalid(format!("{:?} is not an image", sample.name));
        sample.into_named_print().ok_or(refusal)
    };
    samples(prints, Wanted::Images, by_folder, threads, options)?
        .into_iter()
        .map(image)
        .collect()
}
