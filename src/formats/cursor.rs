//! Big-endian fields, read and written in order.

use crate::error::{Error, Result};

pub(super) struct Cursor<'a> {
    /// What error messages call the bytes.
    pub format: &'static str,
    pub rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn malformed(&self, reason: impl ToString) -> Error {
        Error::malformed(self.format, reason)
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.rest.split_off(..length);
        taken.ok_or_else(|| self.malformed("the record is cut short"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(bytemuck::pod_read_unaligned)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<usize> {
        Ok(u32::from_be_bytes(self.array()?) as usize)
    }

    /// A one-byte count, then that many entries.
    pub fn list<const N: usize>(&mut self) -> Result<Vec<[u8; N]>> {
        (0..self.u8()?).map(|_| self.array()).collect()
    }
}

pub(super) fn push_u16s(out: &mut Vec<u8>, values: &[u16]) {
    out.extend(values.iter().flat_map(|value| value.to_be_bytes()));
}
