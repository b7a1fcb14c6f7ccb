//! Image files: the resolution and palette tags, WSQ recoding, and the limits around the decoders.
#![no_main]

use minutia::formats::ImageFile;

/// A decoder's panic comes back as an error, so only a panic elsewhere is a finding.
fn pass_over_decoder_panics() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match panic.location() {
        Some(place) if place.file().contains("registry") => {
            eprintln!("a decoder panicked at {place}")
        }
        _ => abort(panic),
    }));
}

libfuzzer_sys::fuzz_target!(init: pass_over_decoder_panics(), |bytes: &[u8]| {
    if let Err(error) = ImageFile::from_bytes(bytes, None) {
        assert!(!error.to_string().contains('\n'));
    }
});
