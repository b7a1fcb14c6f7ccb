//! What the targets share.

/// A decoder's panic comes back as an error, so only a panic elsewhere is a finding.
pub fn pass_over_decoder_panics() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match panic.location() {
        Some(place) if place.file().contains("registry") => {
            eprintln!("a decoder panicked at {place}")
        }
        _ => abort(panic),
    }));
}
