//! An entry as bytes, less its id, for a gallery's file and a registry's rows.

use super::codes::{Code, TEXTURE_CODES};
use super::entry::Entry;
use super::templates::Gallery;
use crate::error::Result;
use crate::matching::Template;
use crate::stored::{Reader, Writer};

impl<'a> Entry<'a> {
    pub fn write(&self, writer: &mut Writer) {
        writer.list(self.template);
        writer.list(self.foreign_model.as_slice());
        writer.list(self.geometry.as_flattened());
        writer.list(self.texture.as_flattened());
    }

    /// Codes of another recipe are passed over.
    pub fn read(id: u64, reader: &mut Reader<'a>, codes_are_current: bool) -> Result<Self> {
        let codes = |reader: &mut Reader<'a>| -> Result<&'a [Code]> {
            match reader.bytes()?.as_chunks() {
                _ if !codes_are_current => Ok(&[]),
                (codes, []) if codes.len() <= TEXTURE_CODES => Ok(codes),
                _ => Err(reader.malformed("a template's codes have the wrong length")),
            }
        };
        Ok(Self {
            id,
            template: reader.bytes()?,
            foreign_model: reader.list()?.pop(),
            geometry: codes(reader)?,
            texture: codes(reader)?,
        })
    }

    pub fn has_codes(&self) -> bool {
        !self.geometry.is_empty()
    }
}

impl Gallery {
    /// Adds what [`Entry::read`] gave, with new codes if it has none.
    pub(crate) fn restore(&mut self, entry: Entry) -> Result<()> {
        match entry.has_codes() {
            true => self.push(entry),
            false => self.add(entry.id, &Template::from_bytes(entry.template)?),
        }
    }
}
