//! An image of a small sensor, read once for any number of fingers.

use std::sync::{Arc, OnceLock};

use super::engine::Engine;
use crate::capture::finder::USUAL_PERIOD;
use crate::error::Result;
use crate::image::{Image, STANDARD_DPI};
use crate::touch::picture::{Cutout, Picture, ZOOMS};
use crate::touch::probe::Probe;

/// The ridge periods that the networks know, in pixels. A finger with another is resampled.
const KNOWN_PERIODS: std::ops::RangeInclusive<f32> = 6.5..=13.5;
/// One part of a finger's ridges may be this much wider or finer than their mean, as a logarithm.
const PERIOD_SPREAD: f32 = 0.22;

pub(crate) struct Touch<'a> {
    engine: &'a Engine,
    cutout: Cutout<'a>,
    /// At the stated resolution, which nearly every finger asks for.
    as_stated: OnceLock<Arc<Probe>>,
}

impl<'a> Touch<'a> {
    pub fn new(engine: &'a Engine, image: &'a Image) -> Result<Self> {
        Ok(Self {
            engine,
            cutout: Cutout::new(engine.models().finder(), image)?,
            as_stated: OnceLock::new(),
        })
    }

    pub fn picture(&self, zoom: f32) -> Result<Picture> {
        self.cutout.read(
            self.engine.models().finder(),
            Some(&self.engine.extractor()),
            zoom,
        )
    }

    pub fn probe(&self, zoom: f32) -> Result<Arc<Probe>> {
        if let Some(probe) = self.as_stated.get().filter(|_| zoom == 1.0) {
            return Ok(probe.clone());
        }
        let probe = Arc::new(Probe::new(
            self.picture(zoom)?,
            self.engine.models().keypoints(),
        ));
        Ok(if zoom == 1.0 {
            self.as_stated.get_or_init(|| probe).clone()
        } else {
            probe
        })
    }

    /// The zoom for a finger that starts with this touch, and its picture at that.
    pub(super) fn first_picture(&self) -> Result<(f32, Picture)> {
        let picture = self.picture(1.0)?;
        // The finder may be unsure only because the resolution is wrong.
        let usual = self.other_zoom(1.0, None);
        let period = picture
            .period
            .or_else(|| Some(self.picture(usual?).ok()?.period? * usual?));
        let zoom = period
            .filter(|period| !KNOWN_PERIODS.contains(period))
            .and_then(|period| self.zoom(period / USUAL_PERIOD));
        Ok(zoom
            .and_then(|zoom| Some((zoom, self.picture(zoom).ok()?)))
            .unwrap_or((1.0, picture)))
    }

    /// Another to try than `zoom`, at which its ridges are `ratio` times as wide as a finger's: one
    /// that makes them alike, or else the usual one. None if neither is far off.
    pub(super) fn other_zoom(&self, zoom: f32, ratio: Option<f32>) -> Option<f32> {
        let mut wanted = ratio
            .map(|ratio| zoom * ratio)
            .into_iter()
            .chain([self.usual_zoom()]);
        self.zoom(wanted.find(|wanted| (wanted / zoom).ln().abs() > PERIOD_SPREAD)?)
    }

    /// The zoom that reads its pixels at 500 dpi, which most sensors have.
    fn usual_zoom(&self) -> f32 {
        STANDARD_DPI / self.cutout.image().dpi()
    }

    /// A period is measured roughly, so the usual zoom is taken for any that is near it.
    fn zoom(&self, mut wanted: f32) -> Option<f32> {
        if (wanted / self.usual_zoom()).ln().abs() < PERIOD_SPREAD {
            wanted = self.usual_zoom();
        }
        (!self.cutout.image().is_dpi_pinned()).then(|| wanted.clamp(*ZOOMS.start(), *ZOOMS.end()))
    }
}
