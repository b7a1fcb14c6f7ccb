//! One print on its way into a registry, or out of it.

use super::form::Form;
use crate::engine::{Engine, EnrolledFinger, Touch};
use crate::error::{Error, Result, check_range};
use crate::fault::Fault;
use crate::files::captures::Captured;
use crate::files::{AsInput, FileFinger, Noted, OpenOptions};
use crate::formats::Label;
use crate::gallery::Gallery;
use crate::gallery::codes::Recipe;
use crate::gallery::entry::{Codes, Entry};
use crate::image::Image;
use crate::matching::Template;
use crate::touch::picture::is_touch;

const MAX_POSITION: u8 = 10;

/// A template or a small sensor's touches, and what is known of its finger and its capture.
///
/// The calls of a [`Registry`](super::Registry) also take a plain [`Template`], a [`FileFinger`] or
/// an [`EnrolledFinger`].
#[derive(Clone)]
pub struct Impression {
    pub(super) form: Form,
    pub(super) position: u8,
    /// As [`Label::impression`].
    pub(super) kind: u8,
    /// Of its image, for a record.
    pub(super) size: Option<(usize, usize)>,
    worst_fault: Option<Fault>,
    /// Whether it came with others that may be of other fingers.
    pub(super) is_one_of_several: bool,
    /// Those that it was stored with, which spare making them again.
    pub(super) codes: Option<Codes>,
}

impl Impression {
    /// Each finger in `image`, with what is wrong with it. `position` is as for [`placed`](Self::placed).
    /// An image of up to 192 by 192 pixels at 500 dpi is one [`touch`](Self::touch).
    pub fn all_in(image: &Image, position: u8, engine: &Engine) -> Result<Vec<Self>> {
        if is_touch(image) {
            return Ok(vec![Self::touch(image.clone(), engine)?.at(position)?]);
        }
        Self::placed(
            FileFinger::all_in(image.clone().into(), &Label::default(), engine)?,
            position,
        )
    }

    /// The same of a file of any kind, or of a stored [`EnrolledFinger`]. Errors name the file.
    pub fn in_file(
        file: impl AsInput,
        options: &OpenOptions,
        position: u8,
        engine: &Engine,
    ) -> Result<Noted<Vec<Self>>> {
        let Noted {
            value: captures,
            notes,
        } = options.captures(file.as_input(), engine)?;
        let place = || {
            let (mut fingers, mut touches) = (Vec::new(), Vec::new());
            for captured in captures {
                match captured {
                    Captured::Finger(finger) => fingers.push(finger),
                    Captured::Touch(image, label) => {
                        let position = if position == 0 {
                            position_of(&label)
                        } else {
                            position
                        };
                        touches.push(Self::touch(image, engine)?.at(position)?);
                    }
                    Captured::Touches(finger) => touches.push(Self::from(finger).at(position)?),
                }
            }
            Ok([Self::placed(fingers, position)?, touches].concat())
        };
        Ok(Noted {
            value: place().map_err(|error: Error| error.in_file(file.as_input().name()))?,
            notes,
        })
    }

    /// One touch of a small sensor, or why it is unusable. An enrolment stitches those of one
    /// position into an [`EnrolledFinger`].
    pub fn touch(image: Image, engine: &Engine) -> Result<Self> {
        let touch = Touch::usable(engine, &image)?;
        let template = engine.template(&image).ok().map(Box::new);
        Ok(Self::of(Form::Touch(touch.into(), template)))
    }

    fn of(form: Form) -> Self {
        Self {
            form,
            position: 0,
            kind: 0,
            size: None,
            worst_fault: None,
            is_one_of_several: false,
            codes: None,
        }
    }

    /// The fingers of one file. A `position` from 1 to 10 is theirs in place of the file's, and a
    /// [slap's](Label::position) gives them theirs from left to right. With 0 they stay as they are.
    pub fn placed(fingers: Vec<FileFinger>, position: u8) -> Result<Vec<Self>> {
        let (label, count) = (Label::new(position, 0), fingers.len());
        let is_in_image = fingers.iter().any(|finger| finger.image.is_some());
        let positions = match label.fingers()[..] {
            _ if position == 0 => Vec::from_iter(fingers.iter().map(|f| position_of(&f.label))),
            [_] if count > 1 && is_in_image => {
                return Err(Error::BadCapture(Fault::SeveralFingers));
            }
            [only] => vec![only; count],
            ref slap if slap.len() == count => slap.to_vec(),
            [] => {
                return Err(Error::InvalidArgument(format!(
                    "{position} is no finger's or slap's position"
                )));
            }
            ref slap => {
                let reason = format!("slap {position} has {} fingers, not {count}", slap.len());
                return Err(Error::InvalidArgument(reason));
            }
        };
        let place = |(finger, position): (FileFinger, u8)| Self {
            position,
            is_one_of_several: count > 1,
            ..finger.into()
        };
        Ok(fingers.into_iter().zip(positions).map(place).collect())
    }

    /// The template under `id`, which is imported sooner so than by [`Gallery::get`].
    pub fn in_gallery(gallery: &Gallery, id: u64) -> Result<Self> {
        Self::of_entry(gallery.entry(id)?, gallery.recipe())
    }

    pub(super) fn of_entry(entry: Entry, recipe: Recipe) -> Result<Self> {
        let codes = || Codes {
            recipe,
            foreign_model: entry.foreign_model,
            geometry: entry.geometry.to_vec(),
            texture: entry.texture.to_vec(),
        };
        Ok(Self {
            codes: entry.has_codes().then(codes),
            ..Template::from_bytes(entry.template)?.into()
        })
    }

    /// As a print of that finger: 1 to 5 from the right thumb, 6 to 10 from the left, 0 for unknown.
    pub fn at(self, position: u8) -> Result<Self> {
        check_range("a finger's position", position, 0..=MAX_POSITION)?;
        Ok(Self { position, ..self })
    }

    /// Keeps its minutiae alone.
    pub fn drop_texture(&mut self) {
        if let Some(template) = self.template() {
            (self.form, self.codes) = (Form::Template(template.without_texture().into()), None);
        }
    }

    /// Its template. A finger of touches has none, and one touch may have none.
    pub fn template(&self) -> Option<&Template> {
        self.form.template()
    }

    /// The finger, if it is one of touches.
    pub fn touches(&self) -> Option<&EnrolledFinger> {
        self.form.touches()
    }

    /// Its finger's position, as for [`at`](Self::at).
    pub fn position(&self) -> u8 {
        self.position
    }

    /// Refuses it, as enrolment does, if its [quality](Template::quality) is under `least`: with
    /// [`Error::BadCapture`] if its image showed why, and otherwise with [`Error::PoorQuality`].
    pub fn check_quality(&self, least: f32, engine: &Engine) -> Result<()> {
        let Form::Template(template) = &self.form else {
            return Ok(());
        };
        match (engine.quality(template), self.worst_fault) {
            (quality, _) if quality >= least => Ok(()),
            (_, Some(fault)) => Err(Error::BadCapture(fault)),
            (quality, None) => Err(Error::PoorQuality { quality, least }),
        }
    }
}

/// A record's view may have a slap's code, or a palm's.
fn position_of(label: &Label) -> u8 {
    match label.fingers()[..] {
        [only] => only,
        _ => 0,
    }
}

impl From<Template> for Impression {
    fn from(template: Template) -> Self {
        Self::of(Form::Template(template.into()))
    }
}

impl From<EnrolledFinger> for Impression {
    fn from(finger: EnrolledFinger) -> Self {
        // It is a whole finger already, so several may come in one call.
        Self {
            is_one_of_several: true,
            ..Self::of(Form::Touches(finger.into()))
        }
    }
}

impl From<FileFinger> for Impression {
    fn from(finger: FileFinger) -> Self {
        Self {
            position: position_of(&finger.label),
            kind: finger.label.impression,
            size: finger.size,
            worst_fault: finger.faults.first().copied(),
            is_one_of_several: finger.number.is_some(),
            ..finger.template.into()
        }
    }
}

impl From<&Template> for Impression {
    fn from(template: &Template) -> Self {
        template.clone().into()
    }
}

impl From<&Impression> for Impression {
    fn from(impression: &Impression) -> Self {
        impression.clone()
    }
}

impl std::fmt::Debug for Impression {
    /// Leaves the codes out, so that a log does not hold a fingerprint.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Impression")
            .field("form", &self.form)
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}
