//! An image of a small sensor, read once for any number of fingers.

use std::sync::{Arc, OnceLock};

use super::engine::Engine;
use crate::capture::finder::USUAL_PERIOD;
use crate::error::{Error, Result};
use crate::image::{Image, STANDARD_DPI, wave_step};
use crate::touch::picture::{Cutout, ZOOMS};
use crate::touch::probe::Probe;

/// The ridge periods that the networks know, in pixels. A finger with another is resampled.
const KNOWN_PERIODS: std::ops::RangeInclusive<f32> = 6.5..=13.5;
/// One part of a finger's ridges may be this much wider or finer than their mean, as a logarithm.
const PERIOD_SPREAD: f32 = 0.22;

/// A touch as read at one zoom.
pub(super) struct Reading {
    pub zoom: f32,
    pub probe: Arc<Probe>,
}

pub(crate) struct Touch {
    engine: Engine,
    cutout: Cutout,
    /// At the stated resolution, which nearly every finger asks for.
    as_stated: OnceLock<Arc<Probe>>,
}

impl Touch {
    pub fn new(engine: &Engine, image: &Image) -> Result<Self> {
        Ok(Self {
            cutout: Cutout::new(engine.models().finder(), image)?,
            engine: engine.clone(),
            as_stated: OnceLock::new(),
        })
    }

    /// The same, read now so that several threads do not each read it.
    #[cfg(feature = "evaluate")]
    pub fn read_ahead(engine: &Engine, image: &Image) -> Result<Self> {
        Self::new(engine, image).inspect(|touch| drop(touch.read(engine, 1.0)))
    }

    /// The same, unless no finger could use it.
    pub fn usable(engine: &Engine, image: &Image) -> Result<Self> {
        let touch = Self::new(engine, image)?;
        touch.any_reading(engine)?;
        Ok(touch)
    }

    /// For a finger of `engine`.
    pub(super) fn read(&self, engine: &Engine, zoom: f32) -> Result<Reading> {
        let (finder, keypoints) = (engine.models().finder(), engine.models().keypoints());
        let read = || {
            Ok::<_, Error>(Arc::new(Probe::new(
                self.cutout.read(finder, Some(&engine.extractor()), zoom)?,
                keypoints,
            )))
        };
        let is_kept = zoom == 1.0 && std::ptr::eq(keypoints, self.engine.models().keypoints());
        let probe = match self.as_stated.get() {
            Some(probe) if is_kept => probe.clone(),
            None if is_kept => {
                let probe = read()?;
                self.as_stated.get_or_init(|| probe).clone()
            }
            _ => read()?,
        };
        Ok(Reading { zoom, probe })
    }

    /// As stated, or else at the usual zoom.
    fn any_reading(&self, engine: &Engine) -> Result<Reading> {
        self.read(engine, 1.0)
            .or_else(|refusal| self.at_usual_zoom(engine).ok_or(refusal))
    }

    fn at_usual_zoom(&self, engine: &Engine) -> Option<Reading> {
        self.read(engine, self.other_zoom(1.0, None)?).ok()
    }

    /// At the zoom for a finger that starts with this touch.
    pub(super) fn first_reading(&self, engine: &Engine) -> Result<Reading> {
        let reading = self.any_reading(engine)?;
        let stated_period =
            |reading: &Reading| Some(reading.probe.picture().period? * reading.zoom);
        // The finder may be unsure only because the resolution is wrong.
        let period =
            stated_period(&reading).or_else(|| stated_period(&self.at_usual_zoom(engine)?));
        let zoom = period
            .filter(|period| !KNOWN_PERIODS.contains(period))
            .and_then(|period| self.zoom(period / USUAL_PERIOD));
        Ok(zoom
            .and_then(|zoom| self.read(engine, zoom).ok())
            .unwrap_or(reading))
    }

    /// The image's pixels in one of a picture's at `zoom`.
    pub(super) fn step(&self, zoom: f32) -> f32 {
        wave_step(self.cutout.image().dpi() * zoom)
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

impl std::fmt::Debug for Touch {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Touch({:?})", self.cutout.image())
    }
}
