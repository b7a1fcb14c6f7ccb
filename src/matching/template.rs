//! What the built-in matcher keeps of a print.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::descriptors::Descriptor;
use super::geometry::GeometryModel;
use super::plausibility::check_plausible;
use super::points::{level_weights, place};
use super::scale::{RidgeScale, zoom_of};
use super::selection::{best_of, check_places};
use super::side::Side;
use super::texture::TextureModel;
use crate::capture::scan::Scan;
use crate::capture::survey::Dirt;
use crate::error::{Error, Result, check_range};
use crate::geometry::Minutia;
use crate::image::{MAX_DPI, MIN_DPI};

/// The fewest minutiae that a template can be made of.
pub const MIN_TEMPLATE_MINUTIAE: usize = 3;

/// A print, ready to be compared: its minutiae, and descriptors of the ridges if there was an image.
#[derive(Clone)]
pub struct Template {
    pub(crate) minutiae: Vec<Minutia>,
    pub(crate) dpi: f32,
    pub(crate) texture: Option<Side>,
    /// From 0 to 1: what the faults of its capture leave of its quality.
    pub(crate) capture_quality: f32,
    /// Derived when it is first needed, which for a template with texture may be never. It is that of
    /// the first model that asked.
    geometry: OnceLock<Side>,
}

impl Template {
    /// The template of `minutiae` that lie on the living finger of `scan`, in its pixels.
    pub(crate) fn from_scan(
        scan: &mut Scan,
        minutiae: &[Minutia],
        dpi: f32,
        model: &TextureModel,
    ) -> Result<Self> {
        let template = Self::selected(minutiae, dpi)?;
        let scale = scan
            .period
            .map(|period| RidgeScale::new(period, dpi, scan.ridges.sensor.is_dpi_pinned));
        scan.survey.hide_clutter(&mut scan.ridges);
        let zoom = zoom_of(scale) * dpi / scan.ridges.dpi();
        let descriptors = model.describe_zoomed(&scan.ridges, &template.minutiae, zoom);
        let template = template.with_texture(&descriptors, model.id(), (scale, scan.survey.dirt()));
        match template.texture.as_ref().is_some_and(Side::repeats_itself) {
            true => Err(Error::NoFinger),
            false => Ok(template),
        }
    }

    /// Takes a descriptor of the texture `model` for each minutia.
    pub(crate) fn with_texture(
        mut self,
        descriptors: &[Descriptor],
        model: u32,
        (scale, dirt): (Option<RidgeScale>, Dirt),
    ) -> Self {
        let mut points = place(&self.minutiae, self.dpi * zoom_of(scale));
        level_weights(&mut points);
        self.texture = Some(Side {
            scale,
            dirt,
            ..Side::new(points, descriptors, model)
        });
        self
    }

    /// The same with each minutia in another place, just as if it had been stored so.
    pub(crate) fn moved(mut self, to: impl Fn(&Minutia) -> Minutia) -> Self {
        self.minutiae = self.minutiae.iter().map(to).collect();
        self.geometry = OnceLock::new();
        match self.texture.take() {
            Some(side) => self.with_texture(
                &Vec::from_iter(side.descriptors.iter()),
                side.model,
                (side.scale, side.dirt),
            ),
            None => self,
        }
    }

    /// Refuses a caller's minutiae that no finger gives.
    pub(crate) fn checked(self) -> Result<Self> {
        check_plausible(&place(&self.minutiae, self.dpi))?;
        Ok(self)
    }

    pub(crate) fn scale(&self) -> Option<RidgeScale> {
        self.texture.as_ref()?.scale
    }

    /// The same minutiae alone.
    pub fn without_texture(&self) -> Self {
        Self {
            minutiae: self.minutiae.clone(),
            dpi: self.dpi,
            texture: None,
            capture_quality: self.capture_quality,
            geometry: self.geometry.clone(),
        }
    }

    /// The best of the distinct minutiae, with no descriptors yet.
    pub(crate) fn selected(minutiae: &[Minutia], dpi: f32) -> Result<Self> {
        check_places(minutiae)?;
        Self::bare(best_of(minutiae), dpi)
    }

    /// Checked minutiae, with no descriptors yet.
    pub(crate) fn bare(minutiae: Vec<Minutia>, dpi: f32) -> Result<Self> {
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
            texture: None,
            capture_quality: 1.0,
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
        self.texture.as_ref().map(|side| side.model)
    }

    /// The minutiae with the descriptors that `model` gives them from their neighbours.
    pub(crate) fn geometry(&self, model: &GeometryModel) -> Cow<'_, Side> {
        let describe = || model.describe(place(&self.minutiae, self.dpi));
        match self.geometry.get_or_init(describe) {
            kept if kept.model == model.id() => Cow::Borrowed(kept),
            _ => Cow::Owned(describe()),
        }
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
