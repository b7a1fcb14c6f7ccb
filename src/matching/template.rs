//! What the built-in matcher keeps of a print.

use std::sync::OnceLock;

use super::geometry;
use super::points::MAX_TEMPLATE_MINUTIAE;
use super::side::Side;
use crate::error::{Error, Result};
use crate::image::{MAX_DPI, MAX_SIDE, MIN_DPI};
use crate::minutia::{Minutia, check_minutiae};

/// The fewest minutiae that a template can be made of.
pub const MIN_TEMPLATE_MINUTIAE: usize = 3;
/// No image reaches this far from its origin, however it was turned.
const MAX_COORDINATE: f32 = 2.0 * MAX_SIDE as f32;

/// A print, ready to be compared: its minutiae, and descriptors of the ridges if there was an image.
#[derive(Clone)]
pub struct Template {
    pub(super) minutiae: Vec<Minutia>,
    pub(super) dpi: f32,
    geometry: OnceLock<Side>,
}

impl Template {
    /// A template of minutiae alone, as from an xyt file or an ISO record, found at `dpi`.
    ///
    /// Of more than [`MAX_TEMPLATE_MINUTIAE`] it keeps those of the highest quality. Fewer than
    /// [`MIN_TEMPLATE_MINUTIAE`] give [`Error::TooFewMinutiae`].
    pub fn from_minutiae(minutiae: &[Minutia], dpi: f32) -> Result<Self> {
        let template = Self::bare(minutiae, dpi)?;
        template.geometry();
        Ok(template)
    }

    /// Checked minutiae, with no descriptors yet.
    pub(super) fn bare(minutiae: &[Minutia], dpi: f32) -> Result<Self> {
        if !(MIN_DPI..=MAX_DPI).contains(&dpi) {
            let reason = format!("{dpi} dpi is outside {MIN_DPI} to {MAX_DPI}");
            return Err(Error::InvalidArgument(reason));
        }
        check_minutiae(minutiae)?;
        let is_far = |m: &Minutia| m.x.abs().max(m.y.abs()) > MAX_COORDINATE;
        if let Some(index) = minutiae.iter().position(is_far) {
            let reason = format!("it lies more than {MAX_COORDINATE} px from the origin");
            return Err(Error::InvalidMinutia { index, reason });
        }
        if minutiae.len() < MIN_TEMPLATE_MINUTIAE {
            return Err(Error::TooFewMinutiae {
                found: minutiae.len(),
                needed: MIN_TEMPLATE_MINUTIAE,
            });
        }
        Ok(Self {
            minutiae: best_of(minutiae),
            dpi,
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

    /// From 0 to 1: the higher, the less often the template fails to match its own finger.
    pub fn quality(&self) -> f32 {
        let total: f32 = self.geometry().points.list.iter().map(|p| p.weight).sum();
        1.0 - (-total / 20.0).exp()
    }

    pub(super) fn geometry(&self) -> &Side {
        self.geometry
            .get_or_init(|| geometry::describe(&self.minutiae, self.dpi))
    }
}

/// At most [`MAX_TEMPLATE_MINUTIAE`], in their order: the best, and among equals the most central.
fn best_of(minutiae: &[Minutia]) -> Vec<Minutia> {
    if minutiae.len() <= MAX_TEMPLATE_MINUTIAE {
        return minutiae.to_vec();
    }
    let points = super::points::place(minutiae, MIN_DPI);
    let mut order: Vec<usize> = (0..minutiae.len()).collect();
    order.sort_by(|&a, &b| {
        let by_place = points[a].at.norm_sqr().total_cmp(&points[b].at.norm_sqr());
        (minutiae[b].quality.total_cmp(&minutiae[a].quality)).then(by_place)
    });
    order.truncate(MAX_TEMPLATE_MINUTIAE);
    order.sort_unstable();
    order.into_iter().map(|index| minutiae[index]).collect()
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
            .finish_non_exhaustive()
    }
}
