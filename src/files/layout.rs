//! How a file's bytes are to be read: by their content, or as the caller says.

use std::path::Path;

use super::options::{OpenOptions, Wanted};
use crate::error::{Error, Result};
use crate::formats::part::{Content, Part};
use crate::formats::{self, CardForm, Depth, FileKind, Limit};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Known(FileKind),
    Raw(Depth, (usize, usize)),
    Card(CardForm),
}

/// One print of a file, which has not been decoded.
pub(super) enum Piece<'a> {
    /// An image file, or one image or view of a container.
    Part(Part<'a>),
    /// A file with no signature, NBIS's text or a stored template.
    Whole(Layout, &'a [u8]),
}

impl Layout {
    /// Of a file of `length` bytes that starts with `head`.
    pub fn of(head: &[u8], length: usize, options: &OpenOptions) -> Result<Self> {
        let raw = |depth: Depth| {
            let size = options
                .size
                .filter(|&size| depth.lengths(size).contains(&length));
            size.map(|size| Self::Raw(depth, size))
        };
        let layout = raw(Depth::BYTE)
            .or_else(|| FileKind::of(head).map(Self::Known))
            .or_else(|| raw(Depth::HALF_BYTE))
            .or(options.card.map(Self::Card));
        match (layout, options.size) {
            (Some(layout), _) => Ok(layout),
            (None, None) => FileKind::known(head).map(Self::Known),
            (None, Some(size @ (width, height))) => {
                let [whole, half] = [Depth::BYTE, Depth::HALF_BYTE].map(|d| d.lengths(size)[0]);
                Err(Error::InvalidImage(format!(
                    "it is of no known kind and has {length} bytes, but {width}x{height} raw pixels \
                     take {whole}, or {half} at two a byte"
                )))
            }
        }
    }

    fn limit(self) -> Limit {
        match self {
            Self::Known(kind) => kind.limit(),
            Self::Raw(..) => FileKind::Image.limit(),
            Self::Card(_) => formats::card::LIMIT,
        }
    }

    /// The prints in `bytes`, and at least one.
    pub fn pieces(self, bytes: &[u8]) -> Result<Vec<Piece<'_>>> {
        Ok(match self {
            Self::Known(FileKind::Xyt | FileKind::Min | FileKind::Stored)
            | Self::Raw(..)
            | Self::Card(_) => vec![Piece::Whole(self, bytes)],
            Self::Known(kind) => {
                Vec::from_iter(formats::parts(kind, bytes)?.into_iter().map(Piece::Part))
            }
        })
    }
}

/// The file's bytes, if they are within the limit of its layout.
pub(super) fn load(path: &Path, options: &OpenOptions) -> Result<Vec<u8>> {
    formats::read_within(path, |head, length| match (length, options.size) {
        // Only its length tells raw pixels, and a pipe has none until it is read.
        (None, Some(_)) => Ok(FileKind::Image.limit()),
        _ => Ok(Layout::of(head, length.unwrap_or(0), options)?.limit()),
    })
}

impl Piece<'_> {
    pub fn is(&self, wanted: Wanted) -> bool {
        let own = match self {
            Self::Part(Part {
                content: Content::Image(_),
                ..
            })
            | Self::Whole(Layout::Raw(..), _) => Wanted::Images,
            Self::Whole(Layout::Known(FileKind::Stored), _) => Wanted::Any,
            _ => Wanted::Minutiae,
        };
        wanted == Wanted::Any || wanted == own
    }
}
