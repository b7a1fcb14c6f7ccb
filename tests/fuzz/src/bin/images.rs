//! Image files: the resolution and palette tags, WSQ recoding, fax strips, and the limits around the decoders.
#![no_main]

use minutia::formats::ImageFile;

libfuzzer_sys::fuzz_target!(init: minutia_fuzz::pass_over_decoder_panics(), |bytes: &[u8]| {
    if let Err(error) = ImageFile::from_bytes(bytes, None) {
        assert!(!error.to_string().contains('\n'));
    }
});
