//! The matcher's models. Each is fitted to the embedded ones that come before it, so rebuild
//! between `geometry` and `geometry-scores`, and between `texture` and `texture-scores`.

use anyhow::Result;
use minutia::dataset::{is_kept_aside, read_table};
use minutia::extract::{BuiltinExtractor, Extractor};
use minutia::learn::Schedule;
use minutia::matching::Basis;
use minutia::matching::training::{self, GEOMETRY_STEPS, SCORE_STEPS, TrainingPrint};
use minutia::{Image, Minutia, Template};

use super::common::Common;
use crate::progress::with_spinner;

/// The descriptor for minutiae alone.
pub fn geometry(common: &Common) -> Result<()> {
    let mut prints = prints(common, Basis::Minutiae)?;
    prints.retain(|print| !is_kept_aside(&print.finger));
    let schedule = Schedule::new(GEOMETRY_STEPS, common.seed);
    common.save(&with_spinner("training", || {
        training::train_geometry(&prints, &schedule)
    })?)
}

/// The scores of `basis`. They use the fingers kept aside too, which no descriptor has seen.
pub fn scores(common: &Common, basis: Basis) -> Result<()> {
    let prints = prints(common, basis)?;
    let schedule = Schedule::new(SCORE_STEPS, common.seed);
    common.save(&with_spinner("fitting", || {
        training::fit_scores(&prints, basis, &extract, &schedule)
    })?)
}

fn extract(image: &Image) -> minutia::Result<Vec<Minutia>> {
    BuiltinExtractor::default().extract(image)
}

/// The training prints, with each extractor's minutiae about as often as `basis` will meet them.
fn prints(common: &Common, basis: Basis) -> Result<Vec<TrainingPrint>> {
    let (dataset, sets) = (common.dataset()?, common.sets(true)?);
    with_spinner("extracting", || {
        let mut prints = Vec::new();
        for set in sets {
            let path = dataset.table_path("fingerjetfx", &set.name);
            let fingerjet = path.exists().then(|| read_table(&path)).transpose()?;
            for (name, print) in set.names.iter().zip(set.prints) {
                let template = |minutiae: &[Minutia]| {
                    Template::from_minutiae(minutiae, print.image.dpi()).ok()
                };
                let Some(reference) = template(&print.reference) else {
                    continue;
                };
                let mindtct = template(&print.candidates);
                let builtin = extract(&print.image)
                    .ok()
                    .and_then(|found| template(&found));
                let other = fingerjet
                    .as_ref()
                    .and_then(|table| template(table.get(name)?));
                let found = match basis {
                    Basis::Minutiae => vec![mindtct.clone(), other, builtin, mindtct],
                    Basis::Texture => vec![builtin.clone(), mindtct, builtin],
                };
                prints.push(TrainingPrint {
                    image: print.image,
                    sensor: set.name.clone(),
                    finger: print.finger,
                    reference,
                    found,
                });
            }
        }
        Ok(prints)
    })
}
