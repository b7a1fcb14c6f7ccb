//! Stored templates and models: whatever is read can be used. The checksum is made to fit, so
//! that changes reach the parsers behind it.
#![no_main]

use minutia::Template;
use minutia::matching::TextureModel;
use minutia::verify::ConvVerifier;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let bytes = [body, &crc32fast::hash(body).to_le_bytes()].concat();
    if let Ok(template) = Template::from_bytes(&bytes) {
        assert!(template.quality().is_finite());
        Template::from_bytes(&template.to_bytes()).unwrap();
    }
    let _ = ConvVerifier::from_bytes(&bytes);
    let _ = TextureModel::from_bytes(&bytes);
});
