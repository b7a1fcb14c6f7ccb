use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine as _};
use minutia::formats::{Record, Standard, View};

use crate::containers::{Stored, iso_2005};
use crate::*;

fn record(minutiae: &[Minutia]) -> Vec<u8> {
    let view = View::new(minutiae, SIDE, SIDE, 500.0).unwrap();
    Record::new(vec![view])
        .encode(Standard::Ansi2004)
        .unwrap()
        .bytes
}

fn wrappings(bytes: &[u8]) -> Vec<Vec<u8>> {
    let plain = BASE64_STANDARD.encode(bytes);
    let lines = Vec::from_iter(plain.as_bytes().chunks(76).map(String::from_utf8_lossy));
    let xml = format!("<?xml version=\"1.0\"?><Fid><Bytes>{plain}</Bytes><Format>1</Format></Fid>");
    let utf16 = "\u{feff}".encode_utf16().chain(xml.encode_utf16());
    let texts = [
        plain.clone(),
        format!("\u{feff}{}\r\n", lines.join("\r\n")),
        BASE64_URL_SAFE_NO_PAD.encode(bytes),
        format!("\"data:application/octet-stream;base64,{plain}\""),
        format!("<a:T xmlns:a='x'>\n  {}\n</a:T>", lines.join("&#xD;\n  ")),
        format!("<!-- a finger --><T><![CDATA[{plain}]]></T>"),
        format!("<T name='R&amp;D' data='{plain}'/>"),
        format!(
            "<soap>{}</soap>",
            xml.replace('<', "&lt;").replace('>', "&gt;")
        ),
        xml.clone(),
    ];
    let mut all = Vec::from(texts.map(String::into_bytes));
    all.push(utf16.flat_map(u16::to_le_bytes).collect());
    all
}

#[test]
fn several_records_and_images_are_all_read() {
    let [a, b] = [1, 2].map(|f| BASE64_STANDARD.encode(record(&Finger::new(f).print(1).minutiae)));
    let image = BASE64_STANDARD.encode(iso_2005(&[Stored::generated(2, 0)], true));
    for text in [
        format!("{a}\n{b}\n"),
        format!("<h><f>{a}</f><f>{image}</f></h>"),
    ] {
        let fingers = fingers_in(text.as_bytes()).unwrap().value;
        assert!(
            fingers.len() == 2 && is_of(&fingers[0].template, 1) && is_of(&fingers[1].template, 2)
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_is_called_what_it_looks_like() {
    for (bytes, likeness) in [
        (&b"%PDF-1.4\n1 0 obj\n"[..], "a PDF file"),
        (b"GIF89a\x10\0\x10\0", "a GIF file"),
        (b"PK\x03\x04\x14\0\0\0\x08\0", "a ZIP file"),
        (b"FAC\x00010\0\0\0", "face record"),
        (b"{\"template\": \"AAAA\"}", "JSON"),
        (
            b"<Fid><Bytes>APiBAcgp43NcwEE381mKa8lcZ2b</Bytes></Fid>",
            "XML, with no ISO or ANSI record",
        ),
        (
            b"<itl:NISTBiometricInformationExchangePackage/>",
            "transaction in XML",
        ),
        (
            b"APiBAcgp43NcwEE381mKa8lcZ2bAPiBAcgp43NcwEE381mKa8lcZ2b",
            "base64 of an unknown kind",
        ),
        (
            b"Dear Sir,\nthe prints are attached.\n",
            "text of an unknown kind",
        ),
        (
            b"1,2,3,4,5,6,7\n8,9,10,11,12,13,14\n",
            "text of an unknown kind",
        ),
        (b"day,low,high\n1,2,3\n", "text of an unknown kind"),
        (&[0xe0; 600], "unknown kind"),
        (&[b"#".as_slice(), &[0xe0; 600]].concat(), "unknown kind"),
        (b"Rk1SACAyMAAAAAAYAAAAAAAAAAAA*AAA", "malformed base64"),
    ] {
        let error = fingers_in(bytes).unwrap_err().to_string();
        assert!(
            error.contains(likeness) && !error.contains("malformed xyt"),
            "{error}"
        );
    }
    assert_refused(fingers_in(b"1 2 3\n4 five 6\n"), "malformed xyt: line 2");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_record_is_the_same_however_it_is_wrapped(minutiae in any_minutiae(40)) {
        let bytes = record(&minutiae);
        for text in wrappings(&bytes) {
            assert_eq!(Record::from_bytes(&text).unwrap(), Record::from_bytes(&bytes).unwrap());
        }
    }

    #[test]
    fn damaged_text_is_read_or_gives_one_line(damage in any_damage()) {
        for text in wrappings(&record(&[])) {
            assert_one_line(Record::from_bytes(&damaged(text, &damage)));
        }
    }
}
