//! The minutiae that processing added, removed or changed.

use super::Audit;
use crate::capture::{Bounds, Fault};
use crate::error::{Error, Result};
use crate::extract::Extractor;
use crate::geometry::Tolerance;
use crate::geometry::{Minutia, check_minutiae};
use crate::image::Image;

const UNCHANGED: Tolerance = Tolerance {
    pixels: 4.0,
    degrees: 15.0,
};
const CHANGED: Tolerance = Tolerance {
    pixels: 12.0,
    degrees: 45.0,
};

/// What processing did to a minutia.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// It is only in the processed image.
    Added,
    /// It is only in the raw image.
    Removed,
    /// It moved, turned or changed its kind.
    Changed {
        /// What it was in the raw image.
        from: Minutia,
    },
}

/// A minutia that differs between the two images. Positions are in the processed image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChangedMinutia {
    /// The minutia.
    pub minutia: Minutia,
    /// What happened to it.
    pub change: Change,
    /// The adjustment map's level there. Where it is near 0, the extractor's own unsteadiness is
    /// the likelier cause.
    pub adjustment: f32,
}

/// The minutiae of a processed image, against those of the raw one.
#[derive(Clone, Debug, PartialEq)]
pub struct MinutiaChanges {
    /// Those in both, within 4 px (at 500 dpi) and 15 degrees, and of one kind.
    pub unchanged: Vec<Minutia>,
    /// The others, those in the most adjusted regions first.
    pub changes: Vec<ChangedMinutia>,
}

/// None for an image with no finger to go by. An extractor that takes one finger is given each in turn.
fn of_every_finger(extractor: &impl Extractor, image: &Image) -> Result<Vec<Minutia>> {
    let listed = |found: Result<_>| match found {
        Ok(features) => {
            let minutiae: &[Minutia] = AsRef::as_ref(&features);
            check_minutiae(minutiae).map(|()| minutiae.to_vec())
        }
        Err(error) if error.is_bad_capture() => Ok(Vec::new()),
        Err(error) => Err(error),
    };
    let found = extractor.extract(image);
    if !matches!(found, Err(Error::BadCapture(Fault::SeveralFingers))) {
        return listed(found);
    }
    let mut all = Vec::new();
    for finger in image.fingers()? {
        let Bounds { x, y, .. } = finger.bounds;
        let minutiae = listed(extractor.extract(&finger.bounds.cut_from(image)?))?;
        all.extend(minutiae.into_iter().map(|m| Minutia {
            x: m.x + x as f32,
            y: m.y + y as f32,
            ..m
        }));
    }
    Ok(all)
}

impl Audit {
    /// Compares what `extractor` finds in the processed image and in the
    /// [`expected`](Self::expected) one, so that the allowed corrections change no minutiae.
    pub fn minutiae(&self, extractor: &impl Extractor) -> Result<MinutiaChanges> {
        let extract = |image| of_every_finger(extractor, image);
        let (mut before, mut after) = (extract(&self.expected)?, extract(&self.processed)?);
        let dpi = self.processed.dpi();
        let close = take_pairs(&mut before, &mut after, UNCHANGED, dpi);
        let (unchanged, mut moved): (Vec<_>, Vec<_>) =
            close.into_iter().partition(|(a, b)| a.kind == b.kind);
        moved.extend(take_pairs(&mut before, &mut after, CHANGED, dpi));

        let describe = |(minutia, change)| ChangedMinutia {
            adjustment: self.map.at(&minutia),
            minutia,
            change,
        };
        let added = after.into_iter().map(|minutia| (minutia, Change::Added));
        let removed = before.into_iter().map(|minutia| (minutia, Change::Removed));
        let moved = moved
            .into_iter()
            .map(|(from, minutia)| (minutia, Change::Changed { from }));
        let mut changes: Vec<_> = added.chain(removed).chain(moved).map(describe).collect();
        changes.sort_by(|a, b| b.adjustment.total_cmp(&a.adjustment));
        Ok(MinutiaChanges {
            unchanged: unchanged.into_iter().map(|pair| pair.1).collect(),
            changes,
        })
    }
}

/// Removes the minutiae that pair up from both lists, and returns them.
fn take_pairs(
    a: &mut Vec<Minutia>,
    b: &mut Vec<Minutia>,
    tolerance: Tolerance,
    dpi: f32,
) -> Vec<(Minutia, Minutia)> {
    let places = tolerance.pair_up(a, b, dpi);
    let pairs = places.iter().map(|&(i, j)| (a[i], b[j])).collect();
    let (in_a, in_b): (Vec<_>, Vec<_>) = places.into_iter().unzip();
    for (list, taken) in [(a, in_a), (b, in_b)] {
        *list = (0..list.len())
            .filter(|i| !taken.contains(i))
            .map(|i| list[i])
            .collect();
    }
    pairs
}
