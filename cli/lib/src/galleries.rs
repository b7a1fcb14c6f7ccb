//! A folder, a file of prints or a saved gallery, as a gallery.

use std::path::Path;

use anyhow::Result;
use minutia::files::{FileFinger, Noted, PrintFile, Wanted};
use minutia::formats::FileKind;
use minutia::{Engine, Error, Gallery};

use crate::batch::Batch;
use crate::inputs::Inputs;

/// Each enrolled print's id and name, in the order of the ids. A saved gallery has none.
#[derive(Default)]
pub struct Names(pub Vec<(u64, String)>);

impl Names {
    pub fn of(&self, id: u64) -> String {
        match self.0.binary_search_by_key(&id, |entry| entry.0) {
            Ok(place) => self.0[place].1.clone(),
            Err(_) => id.to_string(),
        }
    }
}

pub fn open(
    path: &Path,
    inputs: &Inputs,
    engine: Engine,
    batch: &mut Batch,
) -> Result<(Gallery, Names)> {
    let is_prints =
        path.is_file() && FileKind::of_file(path).is_ok_and(|kind| kind != FileKind::Stored);
    match path.is_dir() || is_prints {
        true => enrol(path, inputs, engine, batch),
        false => Ok((Gallery::open_with(path, engine)?, Names::default())),
    }
}

/// A file's fingers, without the images, which a large folder would fill the memory with.
pub fn fingers(
    inputs: &Inputs,
    engine: &Engine,
    file: &PrintFile,
) -> minutia::Result<Noted<Vec<FileFinger>>> {
    let mut opened = inputs.options().fingers(&file.path, Wanted::Any, engine)?;
    opened
        .value
        .iter_mut()
        .for_each(|finger| finger.image = None);
    Ok(opened)
}

/// A file that is left out keeps its id, so that the others' do not depend on it.
fn enrol(
    path: &Path,
    inputs: &Inputs,
    engine: Engine,
    batch: &mut Batch,
) -> Result<(Gallery, Names)> {
    let files = inputs.options().find(&[path], Wanted::Any);
    let files = (0..).zip(files).map(|(place, file)| Ok((place, file?)));
    let work = |(_, file): &(u64, PrintFile)| {
        fingers(inputs, &engine, file).map_err(|error| match error {
            Error::InFile { path, cause } => {
                anyhow::Error::new(*cause).context(format!("{}: not enrolled", path.display()))
            }
            other => other.into(),
        })
    };
    let (mut gallery, mut names) = (Gallery::with_engine(engine.clone()), Names::default());
    let mut further_fingers = 0;
    batch.each(
        "enrolling",
        files.collect(),
        work,
        |(place, file), fingers| {
            for (id, finger) in (place + further_fingers..).zip(&fingers) {
                gallery.add(id, &finger.template)?;
                names.0.push((id, finger.name(&file.name)));
            }
            further_fingers += fingers.len() as u64 - 1;
            Ok(())
        },
    )?;
    Ok((gallery, names))
}
