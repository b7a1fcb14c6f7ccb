//! The envelope of everything that the library stores: models, templates and galleries.
//!
//! `MNTA`, a four-byte tag, a `u16` version, the payload, and a CRC-32 of all that came before.
//! Numbers are little-endian.

use bytemuck::Pod;

use crate::error::{Error, Result, check_limit};

#[cfg(target_endian = "big")]
compile_error!("stored data is copied as it lies in memory, which needs a little-endian target");

const MAGIC: [u8; 4] = *b"MNTA";
const HEADER_BYTES: usize = 10;

/// One kind of stored thing.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    /// What error messages call it.
    pub name: &'static str,
    pub tag: [u8; 4],
    /// The version written, and the newest read.
    pub version: u16,
    pub max_bytes: usize,
}

#[derive(Default)]
pub(crate) struct Writer(pub(super) Vec<u8>);

impl Writer {
    pub fn new(format: Format) -> Self {
        let mut writer = Self([MAGIC, format.tag].concat());
        writer.value(format.version);
        writer
    }

    pub fn value<T: Pod>(&mut self, value: T) {
        self.0.extend_from_slice(bytemuck::bytes_of(&value));
    }

    /// A `u32` count, then the values.
    pub fn list<T: Pod>(&mut self, values: &[T]) {
        self.value(values.len() as u32);
        self.0.extend_from_slice(bytemuck::cast_slice(values));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.value(crc32fast::hash(&self.0));
        self.0
    }
}

pub(crate) struct Reader<'a> {
    pub(super) name: &'static str,
    pub(super) version: u16,
    pub(super) rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Checks the envelope and stands at the start of the payload.
    pub fn open(format: Format, bytes: &'a [u8]) -> Result<Self> {
        let name = format.name;
        check_limit("the stored size in bytes", bytes.len(), format.max_bytes)?;
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::malformed(name, "it does not start with MNTA"));
        }
        let Some((body, checksum)) = bytes
            .split_last_chunk()
            .filter(|(body, _)| body.len() >= HEADER_BYTES)
        else {
            return Err(Error::malformed(name, "it is cut short"));
        };
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(Error::malformed(name, "its checksum does not match"));
        }
        let rest = &body[MAGIC.len()..];
        let mut reader = Self {
            name,
            version: 0,
            rest,
        };
        let tag: [u8; 4] = reader.value()?;
        if tag != format.tag {
            return Err(reader.malformed(format!("it holds a {}", tag.escape_ascii())));
        }
        let version: u16 = reader.value()?;
        if version == 0 || version > format.version {
            return Err(Error::Unsupported(format!(
                "{name} of version {version}; this build reads up to version {}",
                format.version
            )));
        }
        Ok(Self { version, ..reader })
    }

    /// The version that the bytes were written in.
    pub fn version(&self) -> u16 {
        self.version
    }

    pub fn malformed(&self, reason: impl ToString) -> Error {
        Error::malformed(self.name, reason)
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.rest.split_off(..length);
        taken.ok_or_else(|| self.malformed("it is cut short"))
    }

    pub fn value<T: Pod>(&mut self) -> Result<T> {
        self.take(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// A `u32` size or index that must lie in `range`.
    pub fn count(&mut self, range: std::ops::RangeInclusive<usize>) -> Result<usize> {
        let count = self.value::<u32>()? as usize;
        match range.contains(&count) {
            true => Ok(count),
            false => Err(self.malformed(format!("a count of {count} is outside {range:?}"))),
        }
    }

    pub fn probability(&mut self) -> Result<f32> {
        let value = self.value()?;
        match (0.0..=1.0).contains(&value) {
            true => Ok(value),
            false => Err(self.malformed(format!("a probability of {value} is outside 0 to 1"))),
        }
    }

    /// What [`Writer::list`] wrote. The count is checked against the bytes before it allocates.
    pub fn list<T: Pod>(&mut self) -> Result<Vec<T>> {
        let count = self.value::<u32>()? as usize;
        self.take(count.saturating_mul(size_of::<T>()))
            .map(bytemuck::pod_collect_to_vec)
    }

    /// A list of bytes, where it lies.
    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let count = self.value::<u32>()? as usize;
        self.take(count)
    }

    /// A list that must hold exactly `count` finite numbers.
    pub fn finite_list(&mut self, count: usize) -> Result<Vec<f32>> {
        let values: Vec<f32> = self.list()?;
        if values.len() != count || !values.iter().all(|value| value.is_finite()) {
            return Err(self.malformed(format!("{count} finite numbers were expected")));
        }
        Ok(values)
    }

    /// A value that may be left out, since nothing follows it.
    pub fn last_value<T: Pod>(&mut self) -> Result<Option<T>> {
        (!self.rest.is_empty()).then(|| self.value()).transpose()
    }

    pub fn finish(self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            extra => Err(self.malformed(format!("{extra} bytes follow its end"))),
        }
    }
}

/// The tag of stored bytes, to choose a format before opening them.
pub(crate) fn tag_of(bytes: &[u8]) -> Option<[u8; 4]> {
    bytes.strip_prefix(&MAGIC)?.first_chunk().copied()
}

/// The version of stored bytes, without opening them.
pub(crate) fn version_of(bytes: &[u8]) -> Option<u16> {
    bytes
        .first_chunk::<HEADER_BYTES>()?
        .last_chunk()
        .copied()
        .map(u16::from_le_bytes)
}

/// The checksum that stored bytes end in.
pub(crate) fn checksum_of(stored: &[u8]) -> u32 {
    stored.last_chunk().copied().map_or(0, u32::from_le_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format {
        name: "sample",
        tag: *b"TEST",
        version: 1,
        max_bytes: 100,
    };

    #[test]
    fn every_flipped_bit_and_every_cut_is_refused() {
        let mut writer = Writer::new(FORMAT);
        writer.list(&[1.5f32, -2.0]);
        let bytes = writer.finish();
        assert_eq!(
            Reader::open(FORMAT, &bytes)
                .unwrap()
                .finite_list(2)
                .unwrap(),
            [1.5, -2.0]
        );
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(Reader::open(FORMAT, &damaged).is_err());
            assert!(Reader::open(FORMAT, &bytes[..bit / 8]).is_err());
        }
    }

    #[test]
    fn a_later_version_is_unsupported_not_damaged() {
        let bytes = Writer::new(Format {
            version: 2,
            ..FORMAT
        })
        .finish();
        assert!(matches!(
            Reader::open(FORMAT, &bytes),
            Err(Error::Unsupported(_))
        ));
    }
}
