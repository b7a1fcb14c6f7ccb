//! Gallery files: whatever opens can be searched, changed and saved. Each checksum is made to fit,
//! so that changes reach the parser behind it.
#![no_main]

use std::sync::LazyLock;

use minutia::gallery::{DedupeOptions, SearchOptions, ShortList, Threshold};
use minutia::synthetic::Finger;
use minutia::{Gallery, Template};

const HEADER_BYTES: usize = 30;

static PROBE: LazyLock<Template> = LazyLock::new(|| {
    let print = Finger::new(1).print(0);
    Template::from_minutiae_and_image(&print.minutiae[..6], &print.image).unwrap()
});

fn reseal(envelope: &mut [u8]) -> Option<[u8; 4]> {
    let (body, checksum) = envelope.split_last_chunk_mut()?;
    *checksum = crc32fast::hash(body).to_le_bytes();
    Some(*checksum)
}

/// As far as the file has the shape of a gallery.
fn reseal_pages(file: &mut [u8]) -> Option<()> {
    let (header, mut rest) = file.split_at_mut_checked(HEADER_BYTES)?;
    let mut previous = reseal(header)?;
    loop {
        let (length, after) = rest.split_first_chunk_mut()?;
        let (page, after) = after.split_at_mut_checked(u32::from_le_bytes(*length) as usize)?;
        page.get_mut(10..14)?.copy_from_slice(&previous);
        for start in 4..page.len() {
            if page[start..].starts_with(b"MNTATMPL") {
                let length = u32::from_le_bytes(*page[..start].last_chunk()?) as usize;
                page[start..].get_mut(..length).and_then(reseal);
            }
        }
        (previous, rest) = (reseal(page)?, after);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut bytes, file) = (bytes.to_vec(), tempfile::NamedTempFile::new().unwrap());
    reseal_pages(&mut bytes);
    std::fs::write(&file, bytes).unwrap();
    let Ok(mut gallery) = Gallery::open(&file) else {
        return;
    };
    let options = SearchOptions {
        threshold: Threshold::Score(0.0),
        ..SearchOptions::default()
    };
    if let Ok(list) = gallery.search_part(&PROBE, &options) {
        assert_eq!(list.hits().len(), gallery.len().min(options.count));
        assert_eq!(ShortList::from_bytes(&list.to_bytes()).unwrap(), list);
    }
    let _ = gallery.dedupe(&DedupeOptions::default());
    let first = gallery.ids().next();
    first.into_iter().for_each(|id| gallery.remove(id).unwrap());
    gallery.save(&file).unwrap();
    assert!(Gallery::open(&file).unwrap().ids().eq(gallery.ids()));
});
