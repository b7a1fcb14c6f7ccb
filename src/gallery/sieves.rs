//! A probe's first pass over entries of either kind.

use std::sync::OnceLock;

use super::entry::Entry;
use super::first_pass::{Sieve, coarse_score};
use crate::engine::Engine;
use crate::matching::scale::are_comparable;
use crate::matching::{Basis, Template};
use crate::simd::vectorised;

/// The probe's sieve for each basis, made when an entry first needs it.
pub(super) struct Sieves<'a> {
    engine: &'a Engine,
    probe: &'a Template,
    has_texture: bool,
    bears_no_scale: bool,
    made: [OnceLock<Sieve>; 2],
}

impl<'a> Sieves<'a> {
    pub fn new(engine: &'a Engine, probe: &'a Template) -> Self {
        Self {
            engine,
            probe,
            has_texture: engine.basis_of(probe) == Basis::Texture,
            bears_no_scale: are_comparable(probe.scale(), None),
            made: Default::default(),
        }
    }

    /// What the matcher would compare the probe and `entry` by, and their coarse score by that.
    /// Coarse scores of different bases cannot be compared.
    #[inline(always)]
    pub fn sift(&self, entry: &Entry) -> (Basis, u32) {
        let (basis, codes) = match self.has_texture
            && !entry.texture.is_empty()
            && (self.bears_no_scale || entry.has_scale())
        {
            true => (Basis::Texture, entry.texture),
            false => (Basis::Minutiae, entry.geometry),
        };
        let sieve = self.made[basis as usize]
            .get_or_init(|| Sieve::new(&self.engine.side(self.probe, basis)));
        (basis, vectorised!(simd => coarse_score(simd, sieve, codes)))
    }
}
