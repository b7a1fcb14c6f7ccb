//! xyt, `-m1` and `.min`: whatever is read can be written, and that can be read again.
//! Score files too.
#![no_main]

use minutia::evaluate::Scores;
use minutia::formats::{FileKind, MinFile, XytForm, looks_like_m1, read_xyt, write_xyt};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    FileKind::of(bytes);
    if let Ok(scores) = Scores::parse(&String::from_utf8_lossy(bytes)) {
        let _ = (scores.rates().map(|rates| rates.eer()), scores.to_tsv());
    }
    for form in [XytForm::Native { height: 400 }, XytForm::M1] {
        if let Ok(minutiae) = read_xyt(bytes, form) {
            looks_like_m1(&minutiae);
            let text = write_xyt(&minutiae, form).unwrap();
            let again = read_xyt(text.as_bytes(), form).unwrap();
            assert_eq!(write_xyt(&again, form).unwrap(), text);
        }
    }
    if let Ok(file) = MinFile::from_bytes(bytes) {
        let again = MinFile::from_bytes(file.to_text().unwrap().as_bytes()).unwrap();
        assert_eq!(again.minutiae.len(), file.minutiae.len());
    }
});
