//! ANSI/NIST-ITL transactions in the traditional encoding, such as `.an2` and `.eft` files.

mod images;
mod minutiae;
mod records;

use std::collections::BTreeSet;

use super::part::Part;
use crate::error::{Error, Result};

/// The finger images and the ANSI 378 minutiae, in their order. Other records are passed over.
pub(super) fn parts(bytes: &[u8]) -> Result<Vec<Part<'_>>> {
    let (header, records) = records::split(bytes)?;
    let binary_dpi = images::BinaryDpi::of(header);
    let mut parts = Vec::new();
    for &record in &records {
        parts.extend(match record.kind {
            4 => images::binary(record, binary_dpi)?,
            9 => minutiae::view(record)?.map(Part::of_view),
            13 | 14 => images::tagged(record),
            _ => None,
        });
    }
    if parts.is_empty() {
        let kinds = BTreeSet::from_iter(records.iter().chain([&header]).map(|record| record.kind));
        return Err(Error::Unsupported(format!(
            "the transaction has records of the types {:?}, with no Type-4, 13 or 14 image and no \
             minutiae in Type-9's ANSI 378 fields",
            Vec::from_iter(kinds)
        )));
    }
    Ok(parts)
}
