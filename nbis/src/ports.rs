//! NIST's MINDTCT and BOZORTH3, through their Rust ports, as an extractor and a matcher.

use minutia::formats::{XytForm, XytRow};
use minutia::image::MAX_SIDE;
use minutia::{Error, Image, Minutia, Result};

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
    Ok(fprint_mindtct::detect_minutiae(grey)
        .iter()
        .map(from_xyt)
        .collect())
}

/// BOZORTH3's score.
pub fn bozorth3<F: AsRef<[Minutia]>>(probe: &F, reference: &F) -> Result<f32> {
    let (probe, reference) = (
        bozorth3_rows(probe.as_ref()),
        bozorth3_rows(reference.as_ref()),
    );
    // The port overruns a table on rare pairs. The other order scores almost alike.
    hush_bozorth3();
    let score = |a, b| std::panic::catch_unwind(|| fprint_bozorth3::match_score(a, b) as f32);
    let scored = score(&probe, &reference).or_else(|_| score(&reference, &probe));
    scored.map_err(|_| Error::Callback("BOZORTH3 overflowed".into()))
}

/// Keeps the panic that [`bozorth3`] recovers from off stderr.
fn hush_bozorth3() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic
                .location()
                .is_some_and(|at| at.file().contains("fprint-bozorth3"))
            {
                usual(panic);
            }
        }));
    });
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
