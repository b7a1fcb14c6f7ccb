//! A gallery as one file, written and read a page at a time.
//!
//! The file is a chain of the library's checksummed envelopes. The first is the header, of the same
//! size in every version: the number of templates, and the recipe of the codes. Each later one
//! follows its length as a `u32`, and holds the checksum of the one before and one page of entries.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use super::atomic;
use super::codes::{Code, TEXTURE_CODES, recipe};
use super::page::Entry;
use super::templates::{Gallery, MAX_GALLERY_TEMPLATES};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::matching::Template;
use crate::stored::checksum_of;
use crate::stored::{Format, Reader, Writer, tag_of};

const HEADER: Format = Format {
    name: "gallery",
    tag: *b"GLRY",
    version: 1,
    max_bytes: 30,
};
const PAGE: Format = Format {
    tag: *b"PAGE",
    max_bytes: 16 << 20,
    ..HEADER
};

impl Gallery {
    /// Writes the gallery to `path`, in place of any file there.
    ///
    /// The file changes in one step, once the new one is whole on the disk: a failure or a killed
    /// process leaves the previous one. A new file can be read by its owner alone, and a replaced
    /// one keeps its permissions. Errors name the file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        atomic::replace(path.as_ref(), |file| self.write(file))
            .map_err(|error| Error::from(error).in_file(path))
    }

    /// Reads what [`save`](Self::save) wrote, in this version of the library or an earlier one.
    ///
    /// A file that is damaged anywhere is refused. Errors name the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, Engine::default())
    }

    /// [`open`](Self::open), for a gallery that is searched with `engine`.
    pub fn open_with(path: impl AsRef<Path>, engine: Engine) -> Result<Self> {
        let read = || Self::read(&mut File::open(&path)?, engine);
        read().map_err(|error| error.in_file(&path))
    }

    fn write(&self, out: &mut impl Write) -> std::io::Result<()> {
        let mut writer = Writer::new(HEADER);
        writer.value(self.len() as u32);
        writer.value(recipe(&self.engine));
        let mut block = writer.finish();
        out.write_all(&block)?;
        for page in &self.pages {
            let mut writer = Writer::new(PAGE);
            writer.value(checksum_of(&block));
            writer.value(page.entries().len() as u32);
            for entry in page.entries() {
                writer.value(entry.id);
                writer.list(entry.template);
                writer.list(entry.foreign_model.as_slice());
                writer.list(entry.geometry.as_flattened());
                writer.list(entry.texture.as_flattened());
            }
            block = writer.finish();
            out.write_all(&(block.len() as u32).to_le_bytes())?;
            out.write_all(&block)?;
        }
        Ok(())
    }

    fn read(input: &mut impl Read, engine: Engine) -> Result<Self> {
        let mut block = Vec::new();
        read_up_to(input, HEADER.max_bytes, &mut block)?;
        if tag_of(&block) != Some(HEADER.tag) {
            return Err(malformed("it does not start as a gallery does"));
        }
        let mut header = Reader::open(HEADER, &block)?;
        let count = header.count(0..=MAX_GALLERY_TEMPLATES)?;
        let codes_are_current = header.value::<[u32; 3]>()? == recipe(&engine);
        let mut gallery = Self::with_engine(engine);
        while gallery.len() < count {
            let previous = checksum_of(&block);
            read_page(input, &mut block)?;
            let mut reader = Reader::open(PAGE, &block)?;
            if reader.value::<u32>()? != previous {
                return Err(malformed("its pages do not belong together"));
            }
            for _ in 0..reader.count(1..=count - gallery.len())? {
                gallery.read_entry(&mut reader, codes_are_current)?;
            }
            reader.finish()?;
        }
        match read_up_to(input, 1, &mut block)? {
            0 => Ok(gallery),
            _ => Err(malformed("bytes follow its end")),
        }
    }

    fn read_entry(&mut self, reader: &mut Reader, codes_are_current: bool) -> Result<()> {
        let (id, template) = (reader.value()?, reader.bytes()?);
        let foreign_model = reader.list()?.pop();
        let (geometry, texture) = (reader.bytes()?, reader.bytes()?);
        if !codes_are_current {
            return self.add(id, &Template::from_bytes(template)?);
        }
        self.push(Entry {
            id,
            template,
            foreign_model,
            geometry: as_codes(geometry)?,
            texture: as_codes(texture)?,
        })
    }
}

fn as_codes(bytes: &[u8]) -> Result<&[Code]> {
    match bytes.as_chunks() {
        (codes, []) if codes.len() <= TEXTURE_CODES => Ok(codes),
        _ => Err(malformed("a template's codes have the wrong length")),
    }
}

fn read_page(input: &mut impl Read, block: &mut Vec<u8>) -> Result<()> {
    let cut_short = || malformed("it is cut short");
    read_up_to(input, size_of::<u32>(), block)?;
    let length = u32::from_le_bytes(*block.first_chunk().ok_or_else(cut_short)?) as usize;
    if length > PAGE.max_bytes {
        return Err(malformed("a page is too long"));
    }
    let is_whole = read_up_to(input, length, block)? == length;
    is_whole.then_some(()).ok_or_else(cut_short)
}

fn read_up_to(input: &mut impl Read, length: usize, block: &mut Vec<u8>) -> Result<usize> {
    block.clear();
    Ok(input.take(length as u64).read_to_end(block)?)
}

fn malformed(reason: &str) -> Error {
    Error::malformed(HEADER.name, reason)
}
