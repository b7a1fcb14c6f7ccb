//! Records and images in base64, bare or inside a vendor's XML.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use quick_xml::events::{BytesStart, Event};

use super::kind::FileKind;
use super::part::check_part_count;
use crate::error::{Error, Result};

/// This many characters of base64 hold any signature.
const SIGNATURE_CHARS: usize = 24;
/// How a minutiae record starts in base64.
const RECORD_START: &str = "Rk1SA";
const XML_TRANSACTION: &str = "NISTBiometricInformationExchangePackage";

/// Whether text that starts with `head` is XML, or base64 of a kind that is read.
pub(super) fn is_start(head: &str) -> bool {
    is_xml(head) || holds_known_kind(head)
}

/// The files that `bytes` hold, and at least one.
pub(super) fn unwrap(bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    FileKind::Wrapped.check_size(bytes.len())?;
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut files = Vec::new();
    match is_xml(&text) {
        true => add_from_xml(&text, &mut files)?,
        false => add(&text, &mut files)?,
    }
    if files.is_empty() {
        return Err(Error::Unsupported(
            "it looks like XML, with no ISO or ANSI record or image in base64; it may hold a \
             vendor's own template"
                .into(),
        ));
    }
    Ok(files)
}

fn is_xml(text: &str) -> bool {
    let after = text.trim_start().strip_prefix('<');
    let is_tag = |c: char| c.is_ascii_alphabetic() || c == '?' || c == '!';
    after.is_some_and(|after| after.starts_with(is_tag) && after.contains('>'))
}

/// Every element's text and every attribute is tried, since each vendor has names of its own.
fn add_from_xml(xml: &str, files: &mut Vec<Vec<u8>>) -> Result<()> {
    let malformed = |error: quick_xml::Error| {
        Error::malformed("XML", error.to_string().replace(char::is_control, " "))
    };
    let (mut reader, mut text) = (quick_xml::Reader::from_str(xml), String::new());
    // Nothing here depends on the nesting, so the reader need not check it.
    reader.config_mut().check_end_names = false;
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Text(more) => text += &more,
            Event::CData(more) => text += &more,
            // A named entity ends a text as a tag does, so XML that is escaped in XML is read too.
            Event::GeneralRef(entity) if entity.starts_with('#') => {
                text.extend(entity.resolve_char_ref().map_err(malformed)?);
            }
            Event::Eof => return add(&text, files),
            event => {
                add(&std::mem::take(&mut text), files)?;
                if let Event::Start(tag) | Event::Empty(tag) = event {
                    add_from_attributes(&tag, files)?;
                }
            }
        }
    }
}

fn add_from_attributes(tag: &BytesStart, files: &mut Vec<Vec<u8>>) -> Result<()> {
    // Its images would come without their resolutions and positions, and its faces with them.
    if tag.local_name().as_ref() == XML_TRANSACTION {
        return Err(Error::Unsupported(
            "it looks like an ANSI/NIST-ITL transaction in XML; only the traditional encoding is read"
                .into(),
        ));
    }
    let mut attributes = tag.attributes();
    (attributes.with_checks(false).map_while(Result::ok))
        .try_for_each(|attribute| add(&attribute.value, files))
}

/// Adds what `text` holds, if it is of a known kind: one file, or a record on each line.
fn add(text: &str, files: &mut Vec<Vec<u8>>) -> Result<()> {
    if !holds_known_kind(text) {
        return Ok(());
    }
    let mut encoded: Vec<String> = Vec::new();
    for line in text.split_whitespace().map(bare) {
        match encoded.last_mut() {
            Some(file) if !line.starts_with(RECORD_START) => file.push_str(line),
            _ => encoded.push(line.to_owned()),
        }
        check_part_count(files.len() + encoded.len())?;
    }
    for file in encoded {
        files.push(decode(&file).map_err(|error| Error::malformed("base64", error))?);
    }
    Ok(())
}

fn holds_known_kind(text: &str) -> bool {
    let start: String = bare(text.trim_start())
        .chars()
        .take(SIGNATURE_CHARS)
        .collect();
    let kind = decode(&start)
        .ok()
        .filter(|_| start.len() == SIGNATURE_CHARS);
    kind.and_then(|bytes| FileKind::by_signature(&bytes))
        .is_some_and(|kind| kind != FileKind::Stored)
}

/// Without quotes, and without the head of a `data:` URL.
fn bare(text: &str) -> &str {
    let text = text.trim_matches('"');
    let in_url = text
        .strip_prefix("data:")
        .and_then(|url| url.split_once(','));
    in_url.map_or(text, |parts| parts.1)
}

/// Web SDKs use the alphabet for URLs, and leave the padding out.
fn decode(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    STANDARD_PAD_INDIFFERENT.decode(text.replace('-', "+").replace('_', "/"))
}
