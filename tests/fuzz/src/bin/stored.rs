//! Stored templates, fingers and models: whatever is read can be used. The checksum is made to fit, so
//! that changes reach the parsers behind it.
#![no_main]

use std::sync::LazyLock;

use minutia::image::Ridges;
use minutia::learn::{Bayes, Fisher, Mlp};
use minutia::matching::TextureModel;
use minutia::synthetic::Finger;
use minutia::verify::{ConvVerifier, FusedVerifier, GaborVerifier, Verifier, WedgeVerifier};
use minutia::{Angle, EnrolledFinger, Image, Minutia, Result, Template};
use ndarray::Array2;

fn try_out(verifier: Result<impl Verifier>) {
    static RIDGES: LazyLock<Ridges> = LazyLock::new(|| {
        let pixels = (0..40 * 40).map(|i| (i % 9 * 25) as u8).collect();
        Ridges::new(&Image::new(pixels, 40, 40, 500.0).unwrap())
    });
    if let Ok(verifier) = verifier {
        let _ = verifier.assess(&RIDGES, &[Minutia::new(20.0, 20.0, Angle::ZERO)]);
    }
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let bytes = &[body, &crc32fast::hash(body).to_le_bytes()].concat();
    if let Ok(template) = Template::from_bytes(bytes) {
        let again = Template::from_bytes(&template.to_bytes()).unwrap();
        if let Ok(comparison) = template.compare(&again) {
            assert!(comparison.score.is_finite() && template.quality().is_finite());
        }
    }
    if let Ok(finger) = EnrolledFinger::from_bytes(bytes) {
        static TOUCH: LazyLock<Image> = LazyLock::new(|| Finger::new(1).print(0).image.cropped(120, 160, 64, 64).unwrap());
        assert!(finger.compare(&TOUCH).map_or(true, |comparison| comparison.score.is_finite()));
    }
    try_out(ConvVerifier::from_bytes(bytes));
    try_out(WedgeVerifier::from_bytes(bytes));
    try_out(GaborVerifier::from_bytes(bytes));
    try_out(FusedVerifier::from_bytes(bytes));
    let _ = TextureModel::from_bytes(bytes);
    let ones = |inputs| Array2::ones((1, inputs));
    let _ = Mlp::from_bytes(bytes).map(|net| net.log_odds(ones(net.inputs()).view()));
    let _ = Bayes::from_bytes(bytes).map(|bayes| bayes.log_odds(ones(bayes.inputs()).view()));
    let _ = Fisher::from_bytes(bytes).map(|line| line.project(ones(line.direction().len()).view()));
});
