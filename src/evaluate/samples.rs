//! A folder's prints of any kind, each with the finger that its name gives it.

use std::collections::HashSet;
use std::path::Path;

use super::prints::{NamedPrint, Protocol, Roster, finger_of};
use super::scores::Scores;
use super::system::{System, check_any_extracted, refuse_empty};
use crate::engine::Engine;
use crate::error::Result;
use crate::extract::Extractor;
use crate::files::{Entry, NoteKind, Noted, OpenOptions, Print, PrintFile, Wanted, numbered_name};
use crate::formats::Label;
use crate::pipeline::{Features, Pipeline};

/// A print of any kind to measure a [`Pipeline`] on.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Names it in score files and failures. No two samples may share a name.
    pub name: String,
    /// The same for all impressions of one finger, and for no other.
    pub finger: String,
    /// The print.
    pub print: Print,
}

/// Which part of a file's name is its finger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Naming {
    /// `<finger>_<impression>`, or `<finger>/<impression>` where the file's own name has no
    /// underscore.
    #[default]
    ByName,
    /// The folder, whatever the file's own name.
    ByFolder,
}

impl Naming {
    /// The finger of the print that has this `name`.
    pub fn finger(self, name: &str) -> &str {
        match self {
            Self::ByName => finger_of(name),
            Self::ByFolder => name.rsplit_once('/').map_or(name, |parts| parts.0),
        }
    }
}

impl Sample {
    /// The `wanted` files in `folder` and below, as [`OpenOptions::find`] gives them.
    ///
    /// Files of one name are one capture, as an image and its xyt are, so only one of them is taken:
    /// an image if there is one.
    pub fn files(
        folder: impl AsRef<Path>,
        wanted: Wanted,
        options: &OpenOptions,
    ) -> Noted<Vec<Result<PrintFile>>> {
        let mut files = options.find(&[&folder], wanted);
        let found = files.len();
        for file in files.iter_mut().flatten() {
            file.name = file.stem().to_owned();
        }
        let order = |file: &PrintFile| (file.name.clone(), !options.is_image_name(&file.path));
        files.sort_by_cached_key(|file| file.as_ref().ok().map(order));
        files.dedup_by(|a, b| matches!((a, b), (Ok(a), Ok(b)) if a.name == b.name));
        let passed_over = found - files.len();
        let note = (passed_over > 0).then_some(NoteKind::SameNamePassedOver(passed_over));
        Noted {
            value: files,
            notes: Vec::from_iter(note.map(|note| note.about(folder.as_ref()))),
        }
    }

    /// A sample for each of the `wanted` prints of `file`, and for each finger of a slap, which
    /// `engine` finds.
    ///
    /// Where a file holds several positions, its name stands for a person, and `@` and the position
    /// follow that in a sample's finger and name.
    pub fn all_in(
        file: &PrintFile,
        wanted: Wanted,
        naming: Naming,
        options: &OpenOptions,
        engine: &Engine,
    ) -> Result<Noted<Vec<Self>>> {
        let Noted { value, notes } = options.single_prints(&file.path, wanted, engine)?;
        let position = |label: &Label| label.fingers().first().copied().unwrap_or(0);
        let positions = HashSet::<_>::from_iter(value.iter().map(|one| position(&one.1.label)));
        let person = naming.finger(&file.name);
        let sample = |(number, Entry { print, label, .. }): (Option<usize>, Entry)| {
            let finger = match (positions.len(), position(&label)) {
                (1, _) => person.to_owned(),
                // Fingers of no known position are not known to be one.
                (_, 0) => format!(
                    "{}@0-{}",
                    file.name.replace(['_', '/'], "-"),
                    number.unwrap_or(0)
                ),
                (_, position) => format!("{person}@{position}"),
            };
            let impression = match &file.name[person.len()..] {
                "" if number.is_some() => "_",
                impression => impression,
            };
            Self {
                name: numbered_name(&format!("{finger}{impression}"), number),
                finger,
                print,
            }
        };
        let value = value.into_iter().map(sample).collect();
        Ok(Noted { value, notes })
    }

    /// The same print for the tests that need its image, if it has one.
    pub fn into_named_print(self) -> Option<NamedPrint> {
        let Print::Image(image) = self.print else {
            return None;
        };
        Some(NamedPrint {
            name: self.name,
            finger: self.finger,
            image,
        })
    }

    fn features(&self, pipeline: &Pipeline) -> Result<Features> {
        refuse_empty(match &self.print {
            Print::Image(image) => pipeline.extract(image),
            Print::Minutiae(list) => {
                pipeline.features_without_image(list.minutiae.clone(), list.dpi)
            }
            Print::Template(template) => pipeline.features_of_template(template),
        }?)
    }
}

impl System<'_, Pipeline, Pipeline> {
    /// Scores the pairs of `protocol` among prints of any kind, and gives each sample's quality
    /// figure, which is 0 where it failed. Only images go through the pipeline's extractor.
    pub fn score_samples(
        &self,
        samples: &[Sample],
        protocol: Protocol,
    ) -> Result<(Scores, Vec<f32>)> {
        let roster = Roster::new(
            samples
                .iter()
                .map(|sample| (&*sample.name, &*sample.finger)),
        )?;
        let features = self.extract_each(samples, |pipeline, sample| sample.features(pipeline))?;
        check_any_extracted(&roster.names, &features)?;
        let qualities = features
            .iter()
            .map(|f| f.as_ref().map_or(0.0, Features::quality));
        Ok((
            self.compare_roster(roster, &features, protocol)?,
            qualities.collect(),
        ))
    }
}
