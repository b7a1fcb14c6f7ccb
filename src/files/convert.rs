//! The minutiae of any file, in another format.

use super::finger::{least_size, percent, view_of};
use super::input::AsInput;
use super::layout::Layout;
use super::note::{NoteKind, Noted};
use super::options::{OpenOptions, Wanted, XytConvention};
use super::print::{Entry, MinutiaList, Print};
use super::reader::{Numbered, Reader};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::{self, FileKind, Label, MinFile, Record, Standard, View, XytForm};

/// The format that a [`Conversion`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// NBIS xyt.
    Xyt(XytConvention),
    /// MINDTCT's `.min`.
    Min,
    /// An ISO 19794-2 or ANSI 378 record.
    Record(Standard),
}

/// What to make of a file's minutiae.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conversion {
    /// The format.
    pub target: Target,
    /// Takes only this finger of the file, counting from 1.
    pub view: Option<usize>,
    /// The position that a record states, in place of the file's. A slap's, such as 13, gives the
    /// fingers of an image theirs.
    pub position: Option<u8>,
    /// The impression that a record states, in place of the file's.
    pub impression: Option<u8>,
    /// Writes text, which states no resolution, in pixels of 500 dpi.
    pub rescale: bool,
}

/// A file that a [`Conversion`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Converted {
    /// The finger that it holds, where the input gave several files.
    pub number: Option<usize>,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// One finger on its way to the target.
struct Source {
    list: MinutiaList,
    label: Label,
    /// The view that it was, or that its template gave.
    view: Option<View>,
}

impl Conversion {
    /// Every finger to `target`, as it is.
    pub fn to(target: Target) -> Self {
        Self {
            target,
            view: None,
            position: None,
            impression: None,
            rescale: false,
        }
    }

    /// The minutiae of a file of any kind: one record with a view for each finger, or a text for
    /// each. `engine` extracts from images, and gives a view its quality. Errors name the file.
    pub fn run(
        &self,
        file: impl AsInput,
        options: &OpenOptions,
        engine: &Engine,
    ) -> Result<Noted<Vec<Converted>>> {
        Reader::run(file, *options, |reader| {
            let all = reader.each(Wanted::Any, |reader, entry| {
                self.split(reader, entry, engine)
            })?;
            let sources = self.chosen(all)?;
            if let Target::Record(standard) = self.target {
                let record = self.record(reader, sources, engine)?;
                let bytes = encode(reader, &record, standard)?;
                return Ok(vec![Converted {
                    number: None,
                    bytes,
                }]);
            }
            let text = |(number, source): (_, Source)| {
                let bytes = self.text(reader, source.list)?.into();
                Ok(Converted { number, bytes })
            };
            sources.into_iter().map(text).collect()
        })
    }

    fn split(&self, reader: &mut Reader, mut entry: Entry, engine: &Engine) -> Result<Vec<Source>> {
        let label = &mut entry.label;
        label.position = self.position.unwrap_or(label.position);
        label.impression = self.impression.unwrap_or(label.impression);
        // A template would keep only the best minutiae of a list.
        if let Print::Minutiae(list) = entry.print {
            if list.minutiae.is_empty() {
                reader.note(NoteKind::NoMinutiae);
            }
            let (label, view) = (entry.label, entry.view);
            return Ok(vec![Source { list, label, view }]);
        }
        let mut sources = Vec::new();
        for finger in reader.fingers_of(entry, engine)? {
            let mut list = finger.list();
            list.dpi = reader.options.dpi.unwrap_or(list.dpi);
            let (view, label) = (Some(finger.view(engine)?), finger.label);
            sources.push(Source { list, label, view });
        }
        Ok(sources)
    }

    fn chosen(&self, mut all: Numbered<Source>) -> Result<Numbered<Source>> {
        let Some(view) = self.view else {
            return Ok(all);
        };
        let number = |entry: &(Option<usize>, Source)| entry.0.unwrap_or(1);
        match all.iter().position(|entry| number(entry) == view) {
            Some(place) => Ok(vec![(None, all.swap_remove(place).1)]),
            None => Err(Error::InvalidArgument(format!(
                "there is no view {view}: the file has {:?}",
                Vec::from_iter(all.iter().map(number))
            ))),
        }
    }

    fn record(
        &self,
        reader: &mut Reader,
        all: Numbered<Source>,
        engine: &Engine,
    ) -> Result<Record> {
        // The vendor's codes are carried over.
        let mut record = Record::from_bytes(reader.bytes).unwrap_or(Record::new(Vec::new()));
        let is_numbered =
            reader.layout == Layout::Known(FileKind::Record) && self.position.is_none();
        record.views.clear();
        for (_, mut source) in all {
            if source.view.is_none() || reader.layout == Layout::Known(FileKind::Stored) {
                settle_size(reader, &mut source.list)?;
            }
            let mut view = match source.view {
                Some(view) => view,
                None => rated_view(&source, engine)?,
            };
            (view.finger, view.impression) = (source.label.position, source.label.impression);
            if let Some(dpi) = reader.options.dpi.filter(|&dpi| dpi == source.list.dpi) {
                view.set_dpi(dpi)?;
            }
            match is_numbered {
                true => record.views.push(view),
                false => record.add_view(view),
            }
        }
        Ok(record)
    }

    fn text(&self, reader: &mut Reader, mut list: MinutiaList) -> Result<String> {
        if self.rescale {
            list = list.rescaled();
        }
        if let Some(note) = list.resolution_note(reader.path) {
            reader.note(note.kind);
        }
        // A wrong size would shift every y, and a view refuses minutiae outside it.
        if reader.options.size.is_some() {
            view_of(&list, &Label::default())?;
        }
        let is_native_input = is_native_xyt(reader) && list.size.is_none();
        match self.target {
            Target::Xyt(XytConvention::M1) if !is_native_input => {
                formats::write_xyt(&list.minutiae, XytForm::M1)
            }
            // Without the height, y can be turned over only back to where it was.
            Target::Xyt(XytConvention::Native) if is_native_input => {
                let form = XytForm::Native { height: 0 };
                list.minutiae = formats::read_xyt(reader.bytes, form)?;
                if let Some(dpi) = reader.options.dpi.filter(|_| self.rescale) {
                    list = MinutiaList { dpi, ..list }.rescaled();
                }
                formats::write_xyt(&list.minutiae, form)
            }
            target => {
                let (width, height) = settle_size(reader, &mut list)?;
                let minutiae = list.minutiae;
                match target {
                    Target::Min => MinFile {
                        width,
                        height,
                        minutiae,
                    }
                    .to_text(),
                    _ => formats::write_xyt(&minutiae, XytForm::Native { height }),
                }
            }
        }
    }
}

fn is_native_xyt(reader: &Reader) -> bool {
    reader.layout == Layout::Known(FileKind::Xyt) && reader.options.xyt != Some(XytConvention::M1)
}

/// The size of the list's image. An xyt file's must be stated, and others get the least that serves.
fn settle_size(reader: &mut Reader, list: &mut MinutiaList) -> Result<(usize, usize)> {
    if list.size.is_none() && reader.layout == Layout::Known(FileKind::Xyt) {
        return Err(Error::ImageSizeNeeded);
    }
    Ok(*list.size.get_or_insert_with(|| {
        let (width, height) = least_size(&list.minutiae);
        reader.note(NoteKind::SizeAssumed(width, height));
        (width, height)
    }))
}

/// A view of a list, whose quality is that of its template if it gives one.
fn rated_view(Source { list, label, .. }: &Source, engine: &Engine) -> Result<View> {
    let mut view = view_of(list, label)?;
    let template = engine.template_from_minutiae(&list.minutiae, list.dpi);
    view.quality = (template.ok()).map(|template| percent(engine.quality(&template)));
    Ok(view)
}

fn encode(reader: &mut Reader, record: &Record, standard: Standard) -> Result<Vec<u8>> {
    let encoded = record.encode(standard)?;
    if let count @ 1.. = encoded.dropped_minutiae {
        reader.note(NoteKind::MinutiaeDropped(count));
    }
    if let count @ 1.. = encoded.dropped_extensions {
        reader.note(NoteKind::ExtensionsDropped(count));
    }
    if let count @ 1.. = encoded.replaced_codes {
        reader.note(NoteKind::CodesReplaced(count, standard));
    }
    Ok(encoded.bytes)
}
