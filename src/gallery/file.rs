//! A gallery as one file, written and read a page at a time.
//!
//! The file is a chain of the library's checksummed envelopes. The first is the header, of the same
//! size in every version: the number of templates, and the recipe of the codes. Each later one
//! follows its length as a `u32`, and holds the checksum of the one before and one page of entries.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use super::atomic::Replacement;
use super::codes::{Recipe, recipe};
use super::entry::Entry;
use super::stamps::Stamp;
use super::templates::{Gallery, MAX_GALLERY_TEMPLATES};
use crate::engine::Engine;
use crate::error::{Error, Result};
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
    ///
    /// A file that this gallery opened or saved, and that has changed since, is left as it is, with
    /// [`Error::FileChanged`]. For several writers, see `Registry`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let save = || {
            let mut stamps = self.stamps.lock();
            let replacement = Replacement::begin(path.as_ref())?;
            let path = replacement.path().to_owned();
            if let Some(known) = stamps.get(&path)
                && path.exists()
                && Stamp::of(&File::open(&path)?)? != *known
            {
                return Err(Error::FileChanged);
            }
            let stamp =
                replacement.finish(|file| self.write(file).and_then(|()| Stamp::of(file)))?;
            stamps.insert(path, stamp);
            Ok(())
        };
        save().map_err(|error| error.in_file(&path))
    }

    /// Reads what [`save`](Self::save) wrote, in this version of the library or an earlier one.
    ///
    /// A file that is damaged anywhere is refused. Errors name the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, Engine::default())
    }

    /// [`open`](Self::open), for a gallery that is searched with `engine`.
    pub fn open_with(path: impl AsRef<Path>, engine: Engine) -> Result<Self> {
        let read = || -> Result<Self> {
            let mut file = File::open(&path)?;
            let gallery = Self::read(&mut file, engine)?;
            // A pipe has no path to save to.
            if let (true, Ok(path)) = (file.metadata()?.is_file(), path.as_ref().canonicalize()) {
                gallery.stamps.lock().insert(path, Stamp::of(&file)?);
            }
            Ok(gallery)
        };
        read().map_err(|error| error.in_file(&path))
    }

    /// The bytes of the file that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).expect("a vector takes any bytes");
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) or [`save`](Self::save) wrote.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        Self::read(&mut bytes, Engine::default())
    }

    /// Whether `path` is a regular file that starts as a saved gallery does.
    pub fn is_saved_at(path: impl AsRef<Path>) -> bool {
        let mut start = Vec::new();
        path.as_ref().is_file()
            && File::open(path)
                .is_ok_and(|mut file| read_up_to(&mut file, HEADER.max_bytes, &mut start).is_ok())
            && tag_of(&start) == Some(HEADER.tag)
    }

    fn write(&self, out: &mut impl Write) -> std::io::Result<()> {
        let mut writer = Writer::new(HEADER);
        writer.value(self.len() as u32);
        writer.value(self.recipe());
        let mut block = writer.finish();
        out.write_all(&block)?;
        for page in &self.pages {
            let mut writer = Writer::new(PAGE);
            writer.value(checksum_of(&block));
            writer.value(page.entries().len() as u32);
            for entry in page.entries() {
                writer.value(entry.id);
                entry.write(&mut writer);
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
        let codes_are_current = header.value::<Recipe>()? == recipe(&engine);
        let mut gallery = Self::with_engine(engine);
        while gallery.len() < count {
            let previous = checksum_of(&block);
            read_page(input, &mut block)?;
            let mut reader = Reader::open(PAGE, &block)?;
            if reader.value::<u32>()? != previous {
                return Err(malformed("its pages do not belong together"));
            }
            for _ in 0..reader.count(1..=count - gallery.len())? {
                gallery.restore(Entry::read(
                    reader.value()?,
                    &mut reader,
                    codes_are_current,
                )?)?;
            }
            reader.finish()?;
        }
        match read_up_to(input, 1, &mut block)? {
            0 => Ok(gallery),
            _ => Err(malformed("bytes follow its end")),
        }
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
