//! The adjustment map: how much spatial processing changed each pixel and each region.

use crate::error::{Error, Result};
use crate::geometry::Minutia;
use crate::image::plane::Plane;
use crate::image::{Image, Ridges, STANDARD_DPI, typical_variance};
use crate::verify::Verifier;

/// Regions are about a ridge period across. Lengths are at 500 dpi.
const REGION_SIGMA: f32 = 4.0;
/// The mean change, as a share of the contrast, when other ridges replace a region's.
const FULL_CHANGE: f32 = 0.35;
const CONTRAST_SIGMA: f32 = 7.0;
/// A minutia is made by the ridges within this distance.
const MINUTIA_RADIUS: f32 = 6.0;
/// Minutiae keep all their trust up to this level, and have none at [`AdjustmentMap::REWRITTEN`].
const HARMLESS: f32 = 0.1;

/// For each pixel of a processed image, from 0 (as captured) to 1 (replaced).
#[derive(Clone, Debug)]
pub struct AdjustmentMap {
    pixels: Vec<f32>,
    regions: Plane,
    dpi: f32,
}

/// A connected region that was rewritten, in pixels of the processed image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// The first column of its bounding box.
    pub left: usize,
    /// The first row.
    pub top: usize,
    /// The box's width.
    pub width: usize,
    /// The box's height.
    pub height: usize,
    /// The pixels in the region.
    pub area: usize,
    /// Its highest level.
    pub peak: f32,
}

impl AdjustmentMap {
    /// A region at or above this level counts as rewritten.
    pub const REWRITTEN: f32 = 0.3;

    pub(super) fn new(excess: &[u8], processed: &Image) -> Self {
        let (dpi, contrast) = (processed.dpi(), contrast(processed));
        let pixels = plane(processed, excess, |excess| (excess / contrast).min(1.0));
        let mut regions = pixels.blurred(REGION_SIGMA * dpi / STANDARD_DPI);
        regions
            .values
            .iter_mut()
            .for_each(|level| *level = (*level / FULL_CHANGE).min(1.0));
        Self {
            pixels: pixels.values,
            regions,
            dpi,
        }
    }

    /// A map that a sensor supplies, or that [`to_image`](Self::to_image) wrote: black is as
    /// captured, and white is replaced.
    pub fn from_image(map: &Image) -> Self {
        let regions = plane(map, map.pixels(), |grey| grey / 255.0);
        Self {
            pixels: regions.values.clone(),
            regions,
            dpi: map.dpi(),
        }
    }

    /// The [`regions`](Self::regions) as an image, from black to white.
    pub fn to_image(&self) -> Image {
        let greys = self
            .regions()
            .iter()
            .map(|level| (level * 255.0).round() as u8);
        let (width, height) = self.size();
        Image::new(greys.collect(), width, height, self.dpi).expect("the map has an image's shape")
    }

    /// The width and height of the processed image.
    pub fn size(&self) -> (usize, usize) {
        (self.regions.width, self.regions.height)
    }

    /// Each pixel's own change as a share of the print's contrast, row by row.
    pub fn pixels(&self) -> &[f32] {
        &self.pixels
    }

    /// The level of the region around each pixel, row by row.
    pub fn regions(&self) -> &[f32] {
        &self.regions.values
    }

    /// The highest level among the ridges that make `minutia`.
    pub fn at(&self, minutia: &Minutia) -> f32 {
        let radius = MINUTIA_RADIUS * self.dpi / STANDARD_DPI;
        let steps = [-radius, 0.0, radius];
        let level = |dx: f32, dy: f32| self.regions.nearest(minutia.x + dx, minutia.y + dy);
        steps
            .iter()
            .flat_map(|&dx| steps.map(|dy| level(dx, dy)))
            .fold(0.0, f32::max)
    }

    /// The share of the image that was rewritten.
    pub fn rewritten_share(&self) -> f32 {
        let rewritten = self
            .regions()
            .iter()
            .filter(|&&level| level >= Self::REWRITTEN);
        rewritten.count() as f32 / self.regions().len() as f32
    }

    /// The regions that were rewritten, largest first.
    pub fn rewritten(&self) -> Vec<Region> {
        let mut levels = self.regions.values.clone();
        let mut regions = Vec::new();
        for start in 0..levels.len() {
            if levels[start] >= Self::REWRITTEN {
                regions.push(take_region(&mut levels, start, self.size()));
            }
        }
        regions.sort_by_key(|region| std::cmp::Reverse(region.area));
        regions
    }

    /// `verifier`, made to distrust minutiae by this map, for the processed image alone.
    pub fn distrusting<'a>(&'a self, verifier: &'a dyn Verifier) -> Distrusting<'a> {
        Distrusting {
            map: self,
            verifier,
        }
    }
}

/// A verifier whose probabilities fall to 0 in rewritten regions; see
/// [`AdjustmentMap::distrusting`].
#[derive(Clone, Copy)]
pub struct Distrusting<'a> {
    map: &'a AdjustmentMap,
    verifier: &'a dyn Verifier,
}

impl Distrusting<'_> {
    fn discounted(&self, ridges: &Ridges, mut assessed: Vec<Minutia>) -> Result<Vec<Minutia>> {
        let (map, image) = (self.map.size(), ridges.image_size());
        if map != image {
            return Err(Error::InvalidArgument(format!(
                "the adjustment map is {}x{}, but the image is {}x{}",
                map.0, map.1, image.0, image.1
            )));
        }
        for minutia in &mut assessed {
            let margin = AdjustmentMap::REWRITTEN - self.map.at(minutia);
            minutia.quality *= (margin / (AdjustmentMap::REWRITTEN - HARMLESS)).clamp(0.0, 1.0);
        }
        Ok(assessed)
    }
}

impl Verifier for Distrusting<'_> {
    fn assess(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        self.discounted(ridges, self.verifier.assess(ridges, candidates)?)
    }

    fn settle(&self, ridges: &Ridges, candidates: &[Minutia]) -> Result<Vec<Minutia>> {
        self.discounted(ridges, self.verifier.settle(ridges, candidates)?)
    }

    fn threshold(&self) -> f32 {
        self.verifier.threshold()
    }
}

fn plane(like: &Image, greys: &[u8], value: impl Fn(f32) -> f32) -> Plane {
    let values = greys.iter().map(|&grey| value(grey.into())).collect();
    Plane {
        values,
        width: like.width(),
        height: like.height(),
    }
}

/// The grey levels between ridge and valley: twice the print's standard deviation.
fn contrast(image: &Image) -> f32 {
    let sigma = CONTRAST_SIGMA * image.dpi() / STANDARD_DPI;
    let mut detail = plane(image, image.pixels(), |grey| grey).blurred(sigma);
    for (mean, &grey) in detail.values.iter_mut().zip(image.pixels()) {
        *mean = (f32::from(grey) - *mean).powi(2);
    }
    (2.0 * typical_variance(detail.blurred(sigma).values.into_iter()).sqrt()).max(1.0)
}

/// Clears the rewritten region that holds `start`, and describes it.
fn take_region(levels: &mut [f32], start: usize, (width, height): (usize, usize)) -> Region {
    let (mut left, top, mut right, mut bottom) = (width, start / width, 0, 0);
    let (mut area, mut peak, mut open) = (0, 0.0f32, vec![(start % width, top)]);
    while let Some((x, y)) = open.pop() {
        if x < width && y < height && levels[y * width + x] >= AdjustmentMap::REWRITTEN {
            peak = peak.max(std::mem::take(&mut levels[y * width + x]));
            (left, right, bottom, area) = (left.min(x), right.max(x), bottom.max(y), area + 1);
            open.extend([
                (x + 1, y),
                (x.wrapping_sub(1), y),
                (x, y + 1),
                (x, y.wrapping_sub(1)),
            ]);
        }
    }
    Region {
        left,
        top,
        width: right + 1 - left,
        height: bottom + 1 - top,
        area,
        peak,
    }
}
