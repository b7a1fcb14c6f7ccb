//! One side of a comparison.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::points::Points;
use crate::error::Result;
use crate::geometry::Minutia;
use crate::image::Image;

/// What an extraction of the turned image gave: `None` if it found nothing.
pub(super) type Turned<F> = Option<Arc<Subject<F>>>;

/// A print's features `F`, its image if there is one, and what turning that image has given so far.
///
/// Keep a subject for as long as its print is compared: each angle is then extracted once. Those
/// extractions are one [`Twister`](super::Twister)'s, so give each twister its own subjects.
#[derive(Debug)]
pub struct Subject<F> {
    features: F,
    image: Option<Arc<Image>>,
    pub(super) points: Points,
    /// By the bits of the turn in degrees.
    turned: Mutex<HashMap<u32, Turned<F>>>,
}

impl<F: AsRef<[Minutia]>> Subject<F> {
    /// Features that were extracted from `image` already, in its pixels.
    pub fn new(features: F, image: impl Into<Arc<Image>>) -> Result<Self> {
        let image = image.into();
        let subject = Self::without_image(features, image.dpi())?;
        Ok(Self {
            image: Some(image),
            ..subject
        })
    }

    /// Features whose image, of resolution `dpi`, is gone: only the other side can be turned.
    pub fn without_image(features: F, dpi: f32) -> Result<Self> {
        Ok(Self {
            points: Points::new(features.as_ref(), dpi)?,
            features,
            image: None,
            turned: Mutex::default(),
        })
    }
}

impl<F> Subject<F> {
    /// The features of the image as it was given.
    pub fn features(&self) -> &F {
        &self.features
    }

    /// The image, if there is one.
    pub fn image(&self) -> Option<&Image> {
        self.image.as_deref()
    }

    /// The extraction at `degrees`, from `extract` if there has been none.
    pub(super) fn turned(
        &self,
        degrees: f32,
        extract: impl FnOnce(&Image) -> Result<Option<Self>>,
    ) -> Result<Turned<F>> {
        let Some(image) = self.image() else {
            return Ok(None);
        };
        let cache = || self.turned.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache().get(&degrees.to_bits()) {
            return Ok(known.clone());
        }
        // No lock is held while the caller's code runs.
        let turned = extract(image)?.map(Arc::new);
        cache().insert(degrees.to_bits(), turned.clone());
        Ok(turned)
    }
}

impl<F: AsRef<[Minutia]>> AsRef<[Minutia]> for Subject<F> {
    fn as_ref(&self) -> &[Minutia] {
        self.features.as_ref()
    }
}
