//! A finger that is enrolled from the touches of a small sensor.

use std::fmt;

use super::engine::Engine;
use super::touch::{Reading, Touch};
use crate::error::{Error, Result};
use crate::fault::Fault;
use crate::image::Image;
use crate::matching::calibration::MAX_MEASURED_SCORE;
use crate::matching::score_for_rate;
use crate::touch::enrolment::{Enrolment, check_room, sure};
use crate::touch::mosaic::Enrolled;
use crate::touch::picture::Picture;
use crate::touch::probe::{Placement, Probe};
use crate::touch::scores::TouchFeatures;
use crate::touch::storage;

/// A finger learns only while it stays within so many bytes when stored.
pub const MAX_LEARNING_BYTES: usize = 256 << 10;
/// A probe is learnt from this score on: one stranger in a million.
const LEARNING_SCORE: f32 = 60.0;
/// A touch brings new area if this share of it is new.
const NEW_SHARE: f32 = 0.1;
/// One that does not is kept all the same, until so many touches show its skin.
const ENOUGH_DEPTH: f32 = 4.0;
/// A finger is complete with so many pixels of skin: a square centimetre.
const COMPLETE_AREA: f32 = 38_750.0;
/// A second try at another scale doubles a stranger's chances.
const SECOND_TRY_COST: f32 = 3.0;

/// One finger, as the touches of a small sensor show it. It holds pictures of the ridges.
///
/// A touch is an [`Image`] of about 64 by 64 pixels or more, up to a whole print. It needs no
/// minutiae. A finger is cheap to clone.
#[derive(Clone, Default)]
pub struct EnrolledFinger {
    engine: Engine,
    pub(super) enrolment: Enrolment,
}

/// What a touch added to an [`EnrolledFinger`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Addition {
    /// The share of the touch that no earlier one shows.
    pub new_share: f32,
    /// Whether that is too little, so that the user should move the finger.
    pub is_too_alike: bool,
    /// Whether it was stitched to earlier touches. It is kept either way.
    pub is_stitched: bool,
    /// The finger's [`completeness`](EnrolledFinger::completeness) now.
    pub completeness: f32,
}

/// The outcome of comparing a touch with an [`EnrolledFinger`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TouchComparison {
    /// -10 log10 of the rate at which other fingers score as high against this whole finger.
    pub score: f32,
    /// The share of the touch that lies on enrolled skin. It means something only for a match.
    pub overlap: f32,
    /// Whether the finger [learnt](EnrolledFinger::compare_and_learn) from it, and should be stored again.
    pub is_learnt: bool,
}

impl TouchComparison {
    /// Whether it matches, if other fingers may do so at `false_match_rate` (such as 2e-5).
    pub fn is_match(&self, false_match_rate: f64) -> bool {
        self.score >= score_for_rate(false_match_rate)
    }
}

/// A touch as read at one zoom, and how it fared.
pub(super) struct Try {
    pub reading: Reading,
    pub placements: Vec<Placement>,
    pub comparison: TouchComparison,
}

impl EnrolledFinger {
    /// With no touches yet, and the embedded models.
    pub fn new() -> Self {
        Self::default()
    }

    /// With no touches yet, and the models of `engine`.
    pub fn with_engine(engine: Engine) -> Self {
        Self {
            engine,
            ..Self::default()
        }
    }

    /// Adds a touch, and stitches it to those that it overlaps.
    ///
    /// An unusable one changes nothing, and gives an error that [is a bad capture](crate::Error::is_bad_capture).
    pub fn add(&mut self, touch: &Image) -> Result<Addition> {
        self.add_read(&Touch::new(&self.engine, touch)?)
    }

    pub(crate) fn add_read(&mut self, touch: &Touch) -> Result<Addition> {
        let Reading { zoom, probe } = match self.enrolment.zoom {
            Some(zoom) => touch.read(&self.engine, zoom)?,
            None => touch.first_reading(&self.engine)?,
        };
        let placements = self.place(&probe)?;
        let coverage = self.enrolment.coverage(&probe.sheet, &placements);
        let is_too_alike = coverage.new_share < NEW_SHARE;
        if !is_too_alike || coverage.depth < ENOUGH_DEPTH {
            self.insert(probe.picture().clone(), &placements)?;
            self.enrolment.zoom = Some(zoom);
        }
        Ok(Addition {
            new_share: coverage.new_share,
            is_too_alike,
            is_stitched: !sure(&placements).is_empty(),
            completeness: self.completeness(),
        })
    }

    fn place(&self, probe: &Probe) -> Result<Vec<Placement>> {
        match self.enrolment.outshines(probe.picture()) {
            true => Err(Error::BadCapture(Fault::TooFaint)),
            false => Ok(probe.place(&self.enrolment.mosaics, self.engine.models().ridge_judge())),
        }
    }

    fn insert(&mut self, picture: Picture, placements: &[Placement]) -> Result<()> {
        check_room(
            self.enrolment
                .pictures()
                .chain([&picture])
                .map(|picture| picture.map.wave.size),
        )?;
        let placer = self.engine.models().placer();
        self.enrolment.insert(
            Enrolled::new(picture, placer.keypoints).into(),
            placements,
            placer,
        );
        Ok(())
    }

    /// Adds those of `other`'s touches that bring new area.
    #[cfg(feature = "registry")]
    pub(crate) fn merge(&mut self, other: &Self) -> Result<()> {
        for picture in other.enrolment.pictures_for(&self.enrolment) {
            let probe = Probe::new(picture, self.engine.models().keypoints());
            let placements = self.place(&probe)?;
            if self.enrolment.coverage(&probe.sheet, &placements).new_share >= NEW_SHARE {
                self.insert(probe.into_picture(), &placements)?;
            }
        }
        Ok(())
    }

    /// The scores of a few of `other`'s touches, spread over all of them.
    #[cfg(feature = "registry")]
    pub(crate) fn scores_of(&self, other: &Self) -> Vec<f32> {
        const TRIED: usize = 4;
        let tried = other
            .enrolment
            .pictures_for(&self.enrolment)
            .step_by(other.touches().div_ceil(TRIED).max(1));
        let score = |picture| {
            let probe = Probe::new(picture, self.engine.models().keypoints()).into();
            self.judge(Reading { zoom: 1.0, probe })
                .map_or(0.0, |tried| tried.comparison.score)
        };
        tried.map(score).collect()
    }

    /// The minutiae of its largest mosaic, by which it is compared with whole prints.
    #[cfg(feature = "registry")]
    pub(crate) fn template(&self) -> Option<crate::matching::Template> {
        let largest = self
            .enrolment
            .mosaics
            .iter()
            .max_by_key(|mosaic| mosaic.area())?;
        crate::matching::Template::selected(&largest.minutiae(), crate::geometry::STANDARD_DPI).ok()
    }

    /// From 0 to 1: how much skin it holds, of the square centimetre that most touches fall on.
    pub fn completeness(&self) -> f32 {
        (self.enrolment.area() as f32 / COMPLETE_AREA).min(1.0)
    }

    /// How many touches it holds.
    pub fn touches(&self) -> usize {
        self.enrolment.pictures().count()
    }

    /// Compares a touch, at any rotation, with the finger as a whole. An unusable touch gives an
    /// error that [is a bad capture](crate::Error::is_bad_capture).
    pub fn compare(&self, touch: &Image) -> Result<TouchComparison> {
        self.compare_read(&Touch::new(&self.engine, touch)?)
    }

    /// The same, and if the touch scores 60 or more, the finger keeps its new area. It stops learning
    /// at [`MAX_LEARNING_BYTES`].
    pub fn compare_and_learn(&mut self, touch: &Image) -> Result<TouchComparison> {
        self.learn_read(&Touch::new(&self.engine, touch)?)
    }

    pub(crate) fn compare_read(&self, touch: &Touch) -> Result<TouchComparison> {
        Ok(self.best_try(touch)?.comparison)
    }

    pub(crate) fn learn_read(&mut self, touch: &Touch) -> Result<TouchComparison> {
        let Try {
            reading: Reading { zoom, probe },
            placements,
            mut comparison,
        } = self.best_try(touch)?;
        if comparison.score >= LEARNING_SCORE
            && Some(zoom) == self.enrolment.zoom
            && (NEW_SHARE..1.0 - NEW_SHARE)
                .contains(&self.enrolment.coverage(&probe.sheet, &placements).new_share)
        {
            let mut learnt = self.clone();
            comparison.is_learnt = learnt.insert(probe.picture().clone(), &placements).is_ok()
                && learnt.to_bytes().len() <= MAX_LEARNING_BYTES;
            if comparison.is_learnt {
                *self = learnt;
            }
        }
        Ok(comparison)
    }

    /// At the finger's own zoom, and if that fails, at another that the touch suggests.
    pub(super) fn best_try(&self, touch: &Touch) -> Result<Try> {
        let zoom = self.enrolment.zoom.unwrap_or(1.0);
        let first = self.try_at(touch, zoom);
        let (score, ratio) = match &first {
            Ok(tried) if tried.comparison.score >= MAX_MEASURED_SCORE => return first,
            Ok(tried) => (
                tried.comparison.score,
                tried
                    .reading
                    .probe
                    .picture()
                    .period
                    .zip(self.enrolment.period()),
            ),
            Err(_) => (f32::MIN, None),
        };
        let other = touch.other_zoom(zoom, ratio.map(|(own, finger)| own / finger));
        match other.and_then(|zoom| self.try_at(touch, zoom).ok()) {
            Some(mut second) if second.comparison.score - SECOND_TRY_COST > score => {
                second.comparison.score = (second.comparison.score - SECOND_TRY_COST).max(0.0);
                Ok(second)
            }
            _ => first,
        }
    }

    fn try_at(&self, touch: &Touch, zoom: f32) -> Result<Try> {
        self.judge(touch.read(&self.engine, zoom)?)
    }

    fn judge(&self, reading: Reading) -> Result<Try> {
        let probe = &*reading.probe;
        let (placements, models) = (self.place(probe)?, self.engine.models());
        let compared = |features| TouchComparison {
            score: models.touch_scores().score(&features),
            overlap: placements[0].fit.overlap() / probe.sheet.area(),
            is_learnt: false,
        };
        let comparison = TouchFeatures::of(probe, &self.enrolment, &placements)
            .map(compared)
            .unwrap_or_default();
        Ok(Try {
            reading,
            placements,
            comparison,
        })
    }

    /// The finger, versioned and checksummed: about 5 KB for each touch of 96 by 96 pixels.
    pub fn to_bytes(&self) -> Vec<u8> {
        storage::to_bytes(&self.enrolment)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, Engine::default())
    }

    /// The same with the models of `engine`. The bytes depend on no model.
    pub fn from_bytes_with(bytes: &[u8], engine: Engine) -> Result<Self> {
        Ok(Self {
            enrolment: storage::from_bytes(bytes, engine.models().keypoints())?,
            engine,
        })
    }
}

impl fmt::Debug for EnrolledFinger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "EnrolledFinger({} touches, {:.0}% complete)",
            self.touches(),
            100.0 * self.completeness()
        )
    }
}
