//! A person as a record, or as files that an import takes back.

use std::path::{Path, PathBuf};

use super::finger::MAX_IMPRESSIONS;
use super::names::file_name;
use super::person::Person;
use super::private_file;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::files::FileFinger;
use crate::formats::{Label, Record, Standard};

/// What [`Person::export`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// `ID/1-1.template` and so on, by finger and impression: exact, but without the positions. A finger
    /// of touches ends in `.touches`.
    Templates,
    /// `ID.iso` or `ID.ansi`, with a view for each impression: with the positions, but no texture.
    Record(Standard),
}

impl Person {
    /// A view for each impression, with its position and the quality that `engine` gives it.
    pub fn record(&self, engine: &Engine) -> Result<Record> {
        let mut record = Record::new(Vec::new());
        for impression in self.fingers.iter().flat_map(|finger| &finger.impressions) {
            let finger = FileFinger {
                bounds: None,
                number: None,
                label: Label::new(impression.position, impression.kind),
                template: impression.template().cloned().ok_or_else(|| {
                    Error::Unsupported(
                        "a record cannot hold a finger of touches; export templates".into(),
                    )
                })?,
                image: None,
                size: impression.size,
                faults: Vec::new(),
            };
            record.add_view(finger.view(engine)?);
        }
        // Only fingers of unknown position can have more views than a record numbers.
        record
            .views
            .iter_mut()
            .for_each(|view| view.number %= MAX_IMPRESSIONS as u8);
        Ok(record)
    }

    /// Writes new files into `folder`, which only their owner can read, and gives their paths. They
    /// are not sealed. A file that is there already stays, and is an error.
    pub fn export(
        &self,
        folder: impl AsRef<Path>,
        format: ExportFormat,
        engine: &Engine,
    ) -> Result<Vec<PathBuf>> {
        let (name, mut files) = (file_name(&self.id), Vec::new());
        match format {
            ExportFormat::Record(standard) => {
                let extension = match standard {
                    Standard::Iso2005 | Standard::Iso2011 => "iso",
                    Standard::Ansi2004 | Standard::Ansi2009 => "ansi",
                };
                let path = folder.as_ref().join(format!("{name}.{extension}"));
                let encoded = self
                    .record(engine)
                    .and_then(|record| record.encode(standard));
                files.push((encoded.map_err(|error| error.in_file(&path))?.bytes, path));
            }
            ExportFormat::Templates => {
                for (number, finger) in (1..).zip(&self.fingers) {
                    for (place, impression) in (1..).zip(&finger.impressions) {
                        let path = |extension| {
                            folder
                                .as_ref()
                                .join(&name)
                                .join(format!("{number}-{place}.{extension}"))
                        };
                        files.extend(
                            impression
                                .template()
                                .map(|template| (template.to_bytes(), path("template"))),
                        );
                        files.extend(
                            impression
                                .touches()
                                .map(|finger| (finger.to_bytes(), path("touches"))),
                        );
                    }
                }
            }
        }
        let write = |(bytes, path): (Vec<u8>, PathBuf)| {
            private_file::create_folders(path.parent().unwrap_or(&path))
                .and_then(|()| {
                    private_file::create(&path, |draft| Ok(std::fs::write(draft, bytes)?))
                })
                .map_err(|error| error.in_file(&path))?;
            Ok(path)
        };
        files.into_iter().map(write).collect()
    }
}
