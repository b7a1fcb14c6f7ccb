//! Which of an extractor's minutiae in two impressions are the same, going by the reference minutiae.

use crate::geometry::{Angle, Minutia, Tolerance, carry};
use crate::matching::Template;
use crate::train::teachers::labeller;

/// An alignment with fewer pairs may be wrong.
const SURE_PAIRS: usize = 10;

/// How one impression lies on another.
pub(super) struct Alignment {
    pairs: Vec<(Minutia, Minutia)>,
    pub rotation: Angle,
}

impl Alignment {
    /// Of two references from one sensor, if the labeller is sure of it.
    pub fn new(a: &Template, b: &Template) -> Option<Self> {
        let comparison = labeller().compare(a, b);
        let ends = |&(i, j): &(usize, usize)| (a.minutiae()[i], b.minutiae()[j]);
        (comparison.pairs.len() >= SURE_PAIRS).then(|| Self {
            pairs: comparison.pairs.iter().map(ends).collect(),
            rotation: comparison.rotation,
        })
    }

    /// The places of the minutiae of `a` and `b` that fall on each other.
    pub fn mates(&self, a: &Template, b: &Template) -> Vec<(usize, usize)> {
        let carried = |(index, minutia)| {
            Some((
                index,
                carry(minutia, &self.pairs, self.rotation, (a.dpi(), b.dpi()))?,
            ))
        };
        let (places, carried): (Vec<usize>, Vec<Minutia>) =
            a.minutiae().iter().enumerate().filter_map(carried).unzip();
        let pairs = Tolerance::SAME_MINUTIA.pair_up(&carried, b.minutiae(), b.dpi());
        pairs.into_iter().map(|(i, j)| (places[i], j)).collect()
    }
}
