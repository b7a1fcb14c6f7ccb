//! The `train` part of a data folder, in the shapes that the recipes take.

use sha2::{Digest, Sha256};

use super::matcher::TrainingPrint;
use crate::dataset::{Dataset, Set, Table, is_kept_aside, read_table};
use crate::engine::Models;
use crate::error::Result;
use crate::extract::BuiltinExtractor;
use crate::files::Noted;
use crate::geometry::Minutia;
use crate::matching::{Basis, Template};
use crate::verify::LabelledPrint;

/// A set with fewer prints is shown twice, so that its sensor is not drowned out.
const SMALL_SET: usize = 100;
/// Its minutiae, where a set has them, show the matcher a third extractor's habits.
const OTHER_EXTRACTOR: &str = "fingerjetfx";

/// Labelled prints to train on.
pub struct TrainingData {
    pub(super) sets: Vec<Set>,
    /// For each set, what another extractor found.
    others: Vec<Table>,
}

impl TrainingData {
    /// Reads the `train` part of `dataset`.
    pub fn read(dataset: &Dataset) -> Result<Noted<Self>> {
        let Noted { value: sets, notes } = dataset.sets("train")?;
        let other = |set: &Set| match dataset.table_path(OTHER_EXTRACTOR, &set.name) {
            path if path.exists() => read_table(&path),
            _ => Ok(Table::new()),
        };
        let others = sets.iter().map(other).collect::<Result<_>>()?;
        Ok(Noted {
            value: Self { sets, others },
            notes,
        })
    }

    /// The SHA-256 of all that training reads: names, pixels and minutiae, whatever their files' form.
    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        let mut add = |bytes: &[u8]| {
            hasher.update((bytes.len() as u64).to_le_bytes());
            hasher.update(bytes);
        };
        for (set, other) in self.sets.iter().zip(&self.others) {
            for (name, print) in set.names.iter().zip(&set.prints) {
                add(format!("{}/{name} {:?}", set.name, print.image).as_bytes());
                add(print.image.pixels());
                let other = other.get(name).map_or(&[][..], Vec::as_slice);
                for minutiae in [&print.reference, &print.candidates, other] {
                    let values = |m: &Minutia| {
                        [
                            m.x,
                            m.y,
                            m.direction.radians(),
                            m.quality,
                            f32::from(m.kind as u8),
                        ]
                    };
                    add(bytemuck::cast_slice(&Vec::from_iter(
                        minutiae.iter().map(values),
                    )));
                }
            }
        }
        hex(&hasher.finalize())
    }

    pub(super) fn prints(&self) -> impl Iterator<Item = &LabelledPrint> {
        self.sets.iter().flat_map(|set| &set.prints)
    }

    /// The prints of the fingers that are not kept aside.
    pub(super) fn fitting_prints(&self) -> Vec<LabelledPrint> {
        self.prints()
            .filter(|print| !is_kept_aside(&print.finger))
            .cloned()
            .collect()
    }

    /// Every print, and those of a small set twice.
    pub(super) fn balanced_prints(&self) -> Vec<LabelledPrint> {
        let times = |set: &Set| if set.prints.len() < SMALL_SET { 2 } else { 1 };
        let sets = self
            .sets
            .iter()
            .flat_map(|set| std::iter::repeat_n(set, times(set)));
        sets.flat_map(|set| set.prints.iter().cloned()).collect()
    }

    /// The prints, with each extractor's minutiae about as often as `basis` will meet them.
    pub(super) fn matcher_prints(&self, models: &Models, basis: Basis) -> Vec<TrainingPrint> {
        let (extractor, mut prints) = (BuiltinExtractor::new(models.verifier()), Vec::new());
        for (set, other) in self.sets.iter().zip(&self.others) {
            for (name, print) in set.names.iter().zip(&set.prints) {
                let template =
                    |minutiae: &Vec<Minutia>| Template::selected(minutiae, print.image.dpi()).ok();
                let Some(reference) = template(&print.reference) else {
                    continue;
                };
                let given = template(&print.candidates);
                // As in a record without qualities, where false minutiae weigh as much as true ones.
                let unrated = |&minutia: &Minutia| Minutia {
                    quality: 0.0,
                    ..minutia
                };
                let unrated = template(&print.candidates.iter().map(unrated).collect());
                let builtin = extractor
                    .extract_with(models.finder(), &print.image)
                    .ok()
                    .as_ref()
                    .and_then(template);
                prints.push(TrainingPrint {
                    image: print.image.clone(),
                    sensor: set.name.clone(),
                    finger: print.finger.clone(),
                    reference,
                    found: match basis {
                        Basis::Minutiae => vec![
                            given.clone(),
                            other.get(name).and_then(template),
                            builtin,
                            given,
                            unrated,
                        ],
                        Basis::Texture => vec![builtin.clone(), given, builtin],
                    },
                });
            }
        }
        prints
    }
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
