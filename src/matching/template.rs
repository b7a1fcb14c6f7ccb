//! What the built-in matcher keeps of a print.

use std::sync::OnceLock;

use super::descriptors::Descriptor;
use super::geometry::GeometryModel;
use super::points::{level_weights, place};

use super::scorer::{Basis, Scorer};
use super::selection::{best_of, check_places};
use super::side::Side;
use super::texture::TextureModel;
use crate::error::{Error, Result, check_range};
use crate::image::{Image, MAX_DPI, MIN_DPI, Ridges};
use crate::learn::labelled::logistic;
use crate::minutia::Minutia;
use crate::simd::vectorised;

/// The fewest minutiae that a template can be made of.
pub const MIN_TEMPLATE_MINUTIAE: usize = 3;

/// A print, ready to be compared: its minutiae, and descriptors of the ridges if there was an image.
#[derive(Clone)]
pub struct Template {
    pub(super) minutiae: Vec<Minutia>,
    pub(super) dpi: f32,
    pub(super) texture: Texture,
    /// Derived when it is first needed, which for a template with texture may be never.
    geometry: OnceLock<Side>,
}

#[derive(Clone)]
pub(super) enum Texture {
    None,
    /// Descriptors of the embedded model.
    Own(Side),
    /// Another model's, kept as they were stored.
    Foreign {
        model: u32,
        packed: Vec<u8>,
    },
}

impl Template {
    /// A template of minutiae alone, as from an xyt file or an ISO record, found at `dpi`.
    ///
    /// A minutia that is listed twice counts once. Of more than [`MAX_TEMPLATE_MINUTIAE`] it keeps
    /// those of the highest quality. Fewer than [`MIN_TEMPLATE_MINUTIAE`] give [`Error::TooFewMinutiae`].
    ///
    /// [`MAX_TEMPLATE_MINUTIAE`]: super::MAX_TEMPLATE_MINUTIAE
    pub fn from_minutiae(minutiae: &[Minutia], dpi: f32) -> Result<Self> {
        let template = Self::selected(minutiae, dpi)?;
        template.geometry();
        Ok(template)
    }

    /// A template of the caller's minutiae and of the ridges around them, which matches far better.
    ///
    /// It keeps and refuses minutiae as [`from_minutiae`](Self::from_minutiae) does, and also
    /// refuses any that lie outside the image.
    pub fn from_minutiae_and_image(minutiae: &[Minutia], image: &Image) -> Result<Self> {
        Self::from_ridges(&Ridges::new(image), minutiae)
    }

    pub(crate) fn from_ridges(ridges: &Ridges, minutiae: &[Minutia]) -> Result<Self> {
        ridges.check_candidates(minutiae)?;
        let template = Self::selected(minutiae, ridges.dpi())?;
        let descriptors = TextureModel::embedded().describe(ridges, &template.minutiae);
        Ok(template.with_texture(&descriptors))
    }

    /// Takes one of the embedded model's descriptors for each minutia.
    pub(super) fn with_texture(mut self, descriptors: &[Descriptor]) -> Self {
        let mut points = place(&self.minutiae, self.dpi);
        level_weights(&mut points);
        self.texture = Texture::Own(Side::new(points, descriptors));
        self
    }

    /// The same minutiae alone. This is how a template from another texture model is still used.
    pub fn without_texture(&self) -> Self {
        Self {
            minutiae: self.minutiae.clone(),
            dpi: self.dpi,
            texture: Texture::None,
            geometry: self.geometry.clone(),
        }
    }

    /// The best of the distinct minutiae, with no descriptors yet.
    pub(super) fn selected(minutiae: &[Minutia], dpi: f32) -> Result<Self> {
        check_places(minutiae)?;
        Self::bare(best_of(minutiae), dpi)
    }

    /// Checked minutiae, with no descriptors yet.
    pub(super) fn bare(minutiae: Vec<Minutia>, dpi: f32) -> Result<Self> {
        check_range("the resolution in dpi", dpi, MIN_DPI..=MAX_DPI)?;
        check_places(&minutiae)?;
        if minutiae.len() < MIN_TEMPLATE_MINUTIAE {
            return Err(Error::TooFewMinutiae {
                found: minutiae.len(),
                needed: MIN_TEMPLATE_MINUTIAE,
            });
        }
        Ok(Self {
            minutiae,
            dpi,
            texture: Texture::None,
            geometry: OnceLock::new(),
        })
    }

    /// The minutiae that were kept, unchanged and in the order in which they were given.
    pub fn minutiae(&self) -> &[Minutia] {
        &self.minutiae
    }

    /// The resolution of the pixels that the minutiae are in.
    pub fn dpi(&self) -> f32 {
        self.dpi
    }

    /// The [id](TextureModel::id) of the model that described its ridges, if it had an image.
    pub fn texture_model(&self) -> Option<u32> {
        match self.texture {
            Texture::None => None,
            Texture::Own(_) => Some(Basis::Texture.model_id()),
            Texture::Foreign { model, .. } => Some(model),
        }
    }

    /// From 0 to 1: the higher, the less often the template fails to match its own finger.
    pub fn quality(&self) -> f32 {
        let (basis, side) = match &self.texture {
            Texture::Own(side) => (Basis::Texture, side),
            _ => (Basis::Minutiae, self.geometry()),
        };
        let network = &Scorer::embedded(basis).quality;
        logistic(vectorised!(simd => network.run(simd, &side.traits)))
    }

    /// What this template and `other` are compared by.
    pub(crate) fn basis_with(&self, other: &Self) -> Basis {
        match (&self.texture, &other.texture) {
            (Texture::None, _) | (_, Texture::None) => Basis::Minutiae,
            _ => Basis::Texture,
        }
    }

    /// The minutiae with the descriptors of `basis`, unless those are missing or another model's.
    pub(super) fn side(&self, basis: Basis) -> Result<&Side> {
        match (basis, &self.texture) {
            (Basis::Minutiae, _) => Ok(self.geometry()),
            (Basis::Texture, Texture::Own(side)) => Ok(side),
            (Basis::Texture, _) => Err(Error::ModelMismatch {
                expected: basis.model_id(),
                found: self.texture_model().unwrap_or(0),
            }),
        }
    }

    pub(super) fn geometry(&self) -> &Side {
        let describe = || GeometryModel::embedded().describe(place(&self.minutiae, self.dpi));
        self.geometry.get_or_init(describe)
    }
}

impl AsRef<[Minutia]> for Template {
    fn as_ref(&self) -> &[Minutia] {
        &self.minutiae
    }
}

impl std::fmt::Debug for Template {
    /// Leaves the minutiae out, so that a log does not hold a fingerprint.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Template")
            .field("minutiae", &self.minutiae.len())
            .field("dpi", &self.dpi)
            .field("texture_model", &self.texture_model())
            .finish_non_exhaustive()
    }
}
