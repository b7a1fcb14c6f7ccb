//! ISO and ANSI records: whatever is read converts to records that are recognised and stable.
#![no_main]

use minutia::formats::Record;
use minutia::formats::Standard::{Ansi2004, Ansi2009, Iso2005, Iso2011};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(record) = Record::from_bytes(bytes) else {
        return;
    };
    for view in &record.views {
        view.with_square_pixels().dpi();
    }
    for standard in [Iso2005, Iso2011, Ansi2004, Ansi2009] {
        let Ok(encoded) = record.encode(standard) else {
            assert_ne!(standard, record.standard());
            continue;
        };
        let again = Record::from_bytes(&encoded.bytes).unwrap();
        assert_eq!(
            (again.standard(), again.views.len()),
            (standard, record.views.len())
        );
        for (a, b) in again.views.iter().zip(&record.views) {
            assert_eq!(a.minutiae.len(), b.minutiae.len());
            assert!(
                a.minutiae
                    .iter()
                    .zip(&b.minutiae)
                    .all(|(a, b)| a.is_near(b, 0.0, 1.01))
            );
        }
        assert_eq!(again.encode(standard).unwrap().bytes, encoded.bytes);
    }
});
