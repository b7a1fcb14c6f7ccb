//! What a file that cannot be read looks like.

use super::text;
use crate::error::Error;

/// The starts of files from this field, which `infer` does not know.
const SIGNATURES: [(&[u8], &str); 12] = [
    (b"FAC\0", "an ISO 19794-5 face record"),
    (b"IIR\0", "an ISO 19794-6 iris record"),
    (b"FSP\0", "an ISO 19794-3 spectral record"),
    (b"FSK\0", "an ISO 19794-8 skeletal record"),
    (b"II+\0", "a BigTIFF image"),
    (b"MM\0+", "a BigTIFF image"),
    (b"\x7f\x2e", "a card record, whose form must be stated"),
    (b"\x7f\x60", "a card's biometric information template"),
    (b"\x7f\x61", "a card's biometric information templates"),
    (b"464D5200", "a record in hexadecimal; decode it first"),
    (b"464d5200", "a record in hexadecimal; decode it first"),
    (
        b"version https://git-lfs",
        "a Git LFS pointer, not the file",
    ),
];

/// Why a file that starts with `head` is not read.
pub(super) fn refusal(head: &[u8]) -> Error {
    Error::Unsupported(match likeness(head) {
        Some(likeness) => format!("it looks like {likeness}"),
        None => "the content is of an unknown kind; raw pixels need their size, and a card record \
                 its form"
            .into(),
    })
}

fn likeness(head: &[u8]) -> Option<String> {
    if let Some((_, name)) = SIGNATURES.iter().find(|entry| head.starts_with(entry.0)) {
        return Some(name.to_string());
    }
    // Bright pixels pass for text that is not UTF-8, and for formats with a short signature.
    let Some(text) = text::plain(head).filter(|text| text.contains(char::is_alphanumeric)) else {
        let kind = infer::get(head).filter(|kind| kind.matcher_type() != infer::MatcherType::Audio);
        return kind.map(|kind| described(&kind));
    };
    if let Some(kind) = infer::get(head) {
        return Some(described(&kind));
    }
    let is_garbled = text.matches(char::REPLACEMENT_CHARACTER).count() > head.len() / 16;
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=-_\r\n".contains(c);
    let text = text.trim();
    let likeness = match text.chars().next()? {
        _ if is_garbled => return None,
        '{' | '[' => "JSON; save the record's base64 as a file of its own",
        _ if text.len() >= 40 && text.chars().all(is_base64) => {
            "base64 of an unknown kind, such as a vendor's own template"
        }
        _ => "text of an unknown kind, which does not start with a row of x y theta [quality]",
    };
    Some(likeness.into())
}

fn described(kind: &infer::Type) -> String {
    let (name, media_type) = (kind.extension().to_uppercase(), kind.mime_type());
    format!("a {name} file ({media_type})")
}
