//! The fingers of a file, ready to compare.

use std::sync::Arc;

use super::input::AsInput;
use super::located::Located;
use super::note::{NoteKind, Noted};
use super::options::{OpenOptions, Wanted};
use super::print::{Entry, MinutiaList, Print};
use super::reader::Reader;
use crate::capture::Bounds;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::fault::Fault;
use crate::formats::{Label, View};
use crate::geometry::Minutia;
use crate::image::Image;
use crate::matching::Template;

/// One finger of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileFinger {
    /// Its place among the file's fingers, from 1. The only one has none.
    pub number: Option<usize>,
    /// Its position and impression, as far as the file says.
    pub label: Label,
    /// Its minutiae are in the pixels of the whole image.
    pub template: Template,
    /// The image that it was found in, which the fingers of a slap share.
    pub image: Option<Arc<Image>>,
    /// That image's width and height, which a record states too.
    pub size: Option<(usize, usize)>,
    /// What is wrong with it in that image, the worst first.
    pub faults: Vec<Fault>,
    /// Where it lies in that image.
    pub bounds: Option<Bounds>,
}

impl OpenOptions {
    /// Every finger in the `wanted` prints of a file, and at least one. A print that cannot be used
    /// is left out with a note. Errors name the file.
    pub fn fingers(
        &self,
        file: impl AsInput,
        wanted: Wanted,
        engine: &Engine,
    ) -> Result<Noted<Vec<FileFinger>>> {
        Reader::run(file, *self, |reader| reader.fingers(wanted, engine))
    }
}

impl Reader<'_> {
    fn fingers(&mut self, wanted: Wanted, engine: &Engine) -> Result<Vec<FileFinger>> {
        let all = self.each(wanted, |reader, entry| reader.fingers_of(entry, engine))?;
        let numbered = |(number, finger)| FileFinger { number, ..finger };
        Ok(all.into_iter().map(numbered).collect())
    }

    pub(super) fn fingers_of(&mut self, entry: Entry, engine: &Engine) -> Result<Vec<FileFinger>> {
        let size = match entry.print {
            Print::Image(image) => {
                let all = self.locate(&image, &entry.label, engine)?;
                for Located { found, .. } in all.iter().filter(|f| f.found.template.is_none()) {
                    self.note(NoteKind::FingerLeftOut(found.bounds));
                }
                return FileFinger::usable(all, &image.into());
            }
            Print::Minutiae(ref list) => list.size,
            Print::Template(_) => self.options.size,
        };
        Ok(vec![FileFinger {
            number: None,
            label: entry.label,
            template: entry.print.into_template(engine)?,
            image: None,
            size,
            faults: Vec::new(),
            bounds: None,
        }])
    }
}

impl FileFinger {
    /// The fingers in `image`, with the positions that `label` gives them.
    pub fn all_in(image: Arc<Image>, label: &Label, engine: &Engine) -> Result<Vec<Self>> {
        Self::usable(Located::all_in(&image, label, engine)?, &image)
    }

    /// Those of `all` that have a template, and at least one.
    fn usable(all: Vec<Located>, image: &Arc<Image>) -> Result<Vec<Self>> {
        let finger = |Located { label, found }| {
            Some(Self {
                number: None,
                label,
                template: found.template?,
                image: Some(image.clone()),
                size: Some((image.width(), image.height())),
                faults: found.faults,
                bounds: Some(found.bounds),
            })
        };
        let fingers = Vec::from_iter(all.into_iter().filter_map(finger));
        match fingers.is_empty() {
            true => Err(Error::BadCapture(Fault::TooLittleFinger)),
            false => Ok(fingers),
        }
    }

    /// `file`, and `#` and its number if the file has several fingers.
    pub fn name(&self, file: &str) -> String {
        numbered_name(file, self.number)
    }

    /// Its minutiae, with their image's size and resolution.
    pub fn list(&self) -> MinutiaList {
        MinutiaList {
            minutiae: self.template.minutiae().to_vec(),
            size: self.size,
            dpi: self.template.dpi(),
        }
    }

    /// A view for a record, with the quality that `engine` gives it. Where the image's size is not
    /// known, it is the least that holds the minutiae.
    pub fn view(&self, engine: &Engine) -> Result<View> {
        let mut view = view_of(&self.list(), &self.label)?;
        view.quality = Some(percent(engine.quality(&self.template)));
        Ok(view)
    }
}

/// `file`, and `#` and the `number` of one of its fingers.
pub fn numbered_name(file: &str, number: Option<usize>) -> String {
    match number {
        Some(number) => format!("{file}#{number}"),
        None => file.to_owned(),
    }
}

pub(super) fn view_of(list: &MinutiaList, label: &Label) -> Result<View> {
    let (width, height) = list.size.unwrap_or_else(|| least_size(&list.minutiae));
    let mut view = View::new(&list.minutiae, width, height, list.dpi)?;
    (view.finger, view.impression) = (label.position, label.impression);
    Ok(view)
}

/// The smallest image that holds `minutiae`.
pub(super) fn least_size(minutiae: &[Minutia]) -> (usize, usize) {
    let side =
        |of: fn(&Minutia) -> f32| minutiae.iter().map(of).fold(0.0, f32::max).round() as usize + 1;
    (side(|m| m.x), side(|m| m.y))
}

/// From 1, since the first editions take 0 for no quality.
pub(super) fn percent(quality: f32) -> u8 {
    ((100.0 * quality).round() as u8).clamp(1, 100)
}
