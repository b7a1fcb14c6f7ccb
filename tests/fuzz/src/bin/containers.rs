//! Transactions, image records, base64, XML and card records, and saying what a file looks like.
#![no_main]

use minutia::formats::{CardForm, ImageFile, Record, Standard, read_card};

libfuzzer_sys::fuzz_target!(init: minutia_fuzz::pass_over_decoder_panics(), |bytes: &[u8]| {
    let encoded = Record::from_bytes(bytes).and_then(|record| record.encode(Standard::Iso2011));
    if let Ok(encoded) = &encoded {
        Record::from_bytes(&encoded.bytes).unwrap();
    }
    let cards = [CardForm::Compact, CardForm::Normal].map(|form| read_card(bytes, form).err());
    let others = [encoded.err(), ImageFile::from_bytes(bytes, None).err()];
    for error in cards.into_iter().chain(others).flatten() {
        assert!(!error.to_string().contains('\n'));
    }
});
