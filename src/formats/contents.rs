//! The images and views that a file holds, whatever its container.

use super::kind::FileKind;
use super::label::Label;
use super::part::{Content, Part, StoredImage, check_file_pixels, check_part_count};
use super::record::Record;
use super::{image_record, transaction, wrapped};
use crate::error::{Error, Result};

/// The parts of a file of `kind`, in its order, and at least one.
pub(crate) fn parts(kind: FileKind, bytes: &[u8]) -> Result<Vec<Part<'_>>> {
    kind.check_size(bytes.len())?;
    let parts = match kind {
        FileKind::Image => vec![Part {
            label: Label::default(),
            content: Content::Image(StoredImage::alone(bytes)),
        }],
        FileKind::Record => {
            Vec::from_iter(Record::read(bytes)?.views.into_iter().map(Part::of_view))
        }
        FileKind::ImageRecord => image_record::parts(bytes)?,
        FileKind::Transaction => transaction::parts(bytes)?,
        FileKind::Wrapped => {
            let mut all = Vec::new();
            for file in wrapped::unwrap(bytes)? {
                let held = parts(FileKind::known(&file)?, &file)?;
                all.extend(held.into_iter().map(Part::into_owned));
                check_part_count(all.len())?;
            }
            all
        }
        FileKind::Xyt | FileKind::Min | FileKind::Stored => {
            return Err(Error::Unsupported(
                "it holds minutiae, and is neither an image nor a record".into(),
            ));
        }
    };
    if parts.is_empty() {
        return Err(Error::InsufficientData("the record holds no view".into()));
    }
    check_file_pixels(
        parts
            .iter()
            .map(Part::pixels)
            .fold(0, usize::saturating_add),
    )?;
    Ok(parts)
}

impl Record {
    /// Reads a record of any of the four standards, told apart by content. Padding may follow it.
    ///
    /// Records in base64, bare or inside XML, and the ANSI 378 fields of a transaction, give one
    /// record with all their views.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match FileKind::of(bytes) {
            Some(FileKind::Wrapped) => match &wrapped::unwrap(bytes)?[..] {
                [only] => Self::from_bytes(only),
                _ => views_of(FileKind::Wrapped, bytes),
            },
            Some(kind @ (FileKind::Transaction | FileKind::ImageRecord)) => views_of(kind, bytes),
            _ => Self::read(bytes),
        }
    }
}

fn views_of(kind: FileKind, bytes: &[u8]) -> Result<Record> {
    let view = |part: Part| match part.content {
        Content::Minutiae(view) => Some(view),
        Content::Image(_) => None,
    };
    let views = Vec::from_iter(parts(kind, bytes)?.into_iter().filter_map(view));
    match views.is_empty() {
        true => Err(Error::Unsupported("it holds images, not minutiae".into())),
        false => Ok(Record::new(views)),
    }
}
