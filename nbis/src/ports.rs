//! NIST's MINDTCT and BOZORTH3, through their Rust ports, as an extractor and a matcher.

use std::panic::{self, UnwindSafe};
use std::sync::Once;

use minutia::formats::{XytForm, XytRow};
use minutia::image::MAX_SIDE;
use minutia::{Error, Image, Minutia, Result};

/// What BOZORTH3 returns in place of a score when its tables overflow.
const OVERFLOW_SCORE: u32 = 4000;
const PORTS: [&str; 2] = ["fprint-mindtct", "fprint-bozorth3"];

/// MINDTCT's minutiae, with its reliability as their quality.
pub fn mindtct(image: &Image) -> Result<Vec<Minutia>> {
    let (width, height) = (image.width(), image.height());
    let grey = fprint_mindtct::GrayImage::new(image.pixels(), width, height, image.dpi() as u16)
        .map_err(|error| Error::Callback(error.into()))?;
    let from_xyt = |row: &fprint_mindtct::Minutia| {
        let (x, y, theta, quality) = (row.x, row.y, row.theta, row.quality);
        XytRow {
            x,
            y,
            theta,
            quality,
        }
        .to_minutia(XytForm::Native { height })
    };
    let rows = unless_it_panics(|| fprint_mindtct::detect_minutiae(grey))
        .ok_or_else(|| Error::ExtractionFailed("MINDTCT's port panicked".into()))?;
    Ok(rows.iter().map(from_xyt).collect())
}

/// BOZORTH3's score, which is 0 for a pair that overflows its tables.
pub fn bozorth3<F: AsRef<[Minutia]>>(probe: &F, reference: &F) -> Result<f32> {
    let (probe, reference) = (
        bozorth3_rows(probe.as_ref()),
        bozorth3_rows(reference.as_ref()),
    );
    let score = |a, b| unless_it_panics(|| fprint_bozorth3::match_score(a, b));
    Ok(without_overflow(score, &probe[..], &reference[..]) as f32)
}

/// On rare pairs the port overruns a table, and has no `score` or NIST's mark for that. The other
/// order scores almost alike.
fn without_overflow<T: Copy>(score: impl Fn(T, T) -> Option<u32>, probe: T, reference: T) -> u32 {
    let real = |a, b| score(a, b).filter(|&score| score != OVERFLOW_SCORE);
    let found = real(probe, reference).or_else(|| real(reference, probe));
    found.unwrap_or(0)
}

/// What a call of a port returns. Its panic is kept off stderr.
fn unless_it_panics<T>(call: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    static HUSH: Once = Once::new();
    HUSH.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let file = panic.location().map_or("", |at| at.file());
            if !PORTS.iter().any(|port| file.contains(port)) {
                usual(panic);
            }
        }));
    });
    panic::catch_unwind(call).ok()
}

/// The best 150 as xyt rows. BOZORTH3 sees only differences, so any height serves to turn y over.
pub fn bozorth3_rows(minutiae: &[Minutia]) -> Vec<fprint_bozorth3::Minutia> {
    let mut best = minutiae.to_vec();
    if best.len() > fprint_bozorth3::DEFAULT_BOZORTH_MINUTIAE {
        best.sort_by(|a, b| b.quality.total_cmp(&a.quality));
        best.truncate(fprint_bozorth3::DEFAULT_BOZORTH_MINUTIAE);
    }
    let row = |minutia: &Minutia| {
        let row = XytRow::from_minutia(minutia, XytForm::Native { height: MAX_SIDE });
        fprint_bozorth3::Minutia::from_xyt(row.x, row.y, row.theta)
    };
    best.iter().map(row).collect()
}

#[test]
fn an_overflow_is_never_a_match() {
    let of_probe = |probe, _| probe;
    assert_eq!(without_overflow(of_probe, Some(50), Some(48)), 50);
    for overflow in [Some(OVERFLOW_SCORE), None] {
        assert_eq!(without_overflow(of_probe, overflow, Some(48)), 48);
        assert_eq!(without_overflow(of_probe, overflow, overflow), 0);
    }
}
