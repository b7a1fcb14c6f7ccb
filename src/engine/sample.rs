//! A print with its image at hand, so that a small one is compared by its ridges.

use std::fmt;
use std::sync::{Arc, OnceLock};

use num_complex::Complex32;

use super::engine::Engine;
use super::enrolled_finger::EnrolledFinger;
use super::touch::Touch;
use crate::error::{Error, Result};
use crate::fault::Fault;
use crate::geometry::{Minutia, Pose, RigidMotion, Tolerance};
use crate::image::Image;
use crate::matching::{Basis, Comparison, Template};
use crate::touch::picture::is_touch;

/// Taken off a small print's template score beside the ridges', since strangers get a second chance.
const TEMPLATE_COST: f32 = 3.0;
/// From this score on, the ridges cannot change a decision.
const CLEAR_SCORE: f32 = 150.0;

/// One finger's template and its image, ready to be compared with many others.
///
/// Two whole prints are compared as their templates are. Where one has up to 192 by 192 pixels at
/// 500 dpi, the ridges are compared too, which takes milliseconds and misses far fewer owners. Such
/// a print needs no minutiae.
#[derive(Clone)]
pub struct Sample {
    /// It has this, or its ridges, or both.
    template: Option<Template>,
    ridges: Option<Arc<Ridged>>,
}

/// An image, read in either role when that is first asked for.
struct Ridged {
    image: Image,
    /// Where it starts in the image that it was cut from.
    corner: Complex32,
    is_small: bool,
    touch: OnceLock<Option<Touch>>,
    finger: OnceLock<Option<EnrolledFinger>>,
}

impl Engine {
    /// The one finger in `image`, or why it has none to go by.
    pub fn sample(&self, image: &Image) -> Result<Sample> {
        let mut ridges = Ridged::new(image.clone(), (0, 0), is_touch(image));
        let template = match self.template(image) {
            Err(refusal) if ridges.is_small => {
                // A template's reasons are the more exact.
                ridges.touch = Some(Touch::usable(self, image).or(Err(refusal))?).into();
                None
            }
            template => Some(template?),
        };
        Ok(Sample {
            template,
            ridges: Some(ridges.into()),
        })
    }

    /// [`compare`](Self::compare) for samples. Swapping them gives the same score and the opposite
    /// motion. A print without minutiae and a template without its image give an error.
    pub fn compare_samples(&self, a: &Sample, b: &Sample) -> Result<Comparison> {
        let templates = a.template.as_ref().zip(b.template.as_ref());
        let mut by_templates = templates.map(|(a, b)| self.compare(a, b));
        let ridges = a.ridges.as_deref().zip(b.ridges.as_deref());
        let Some(ridges) = ridges.filter(|(a, b)| a.is_small || b.is_small) else {
            return by_templates.ok_or(Error::BadCapture(Fault::TooLittleFinger));
        };
        if let Some(comparison) = &mut by_templates {
            comparison.score = (comparison.score - TEMPLATE_COST).max(0.0);
        }
        let least = by_templates
            .as_ref()
            .map_or(-1.0, |comparison| comparison.score);
        let by_ridges = (least < CLEAR_SCORE)
            .then(|| self.place(ridges.into()))
            .flatten();
        let (score, motion) = match (by_ridges.filter(|&(score, _)| score > least), by_templates) {
            (None, Some(comparison)) => return Ok(comparison),
            (by_ridges, _) => by_ridges.unwrap_or((0.0, RigidMotion::NONE)),
        };
        Ok(Comparison {
            score,
            rotation: motion.rotation(),
            scale: motion.turn.norm(),
            shift: (motion.shift().re, motion.shift().im),
            pairs: templates.map_or(Vec::new(), |(a, b)| pairs_under(&motion, a, b)),
            basis: Basis::Texture,
        })
    }

    /// The score of the ridges, and the motion from the first image to the second, if the smaller
    /// lies anywhere on the larger.
    fn place(&self, mut both: [&Ridged; 2]) -> Option<(f32, RigidMotion)> {
        let rank = |one: &Ridged| (!one.is_small, one.image.pixels().len());
        let order = rank(both[0]).cmp(&rank(both[1]));
        let is_swapped = order
            .then_with(|| both[0].image.pixels().cmp(both[1].image.pixels()))
            .is_gt();
        if is_swapped {
            both.reverse();
        }
        let [probe, reference] = both;
        let (touch, finger) = (probe.touch(self)?, reference.finger(self)?);
        let tried = finger.best_try(touch).ok()?;
        let (warp, picture) = (
            &tried.placements.first()?.fit.warp,
            tried.reading.probe.picture(),
        );
        let steps = [
            touch.step(tried.reading.zoom),
            reference.touch(self)?.step(finger.enrolment.zoom?),
        ];
        let middle = warp.back(warp.middle());
        let motion = RigidMotion {
            from: probe.corner + (picture.origin + middle) * steps[0],
            to: reference.corner
                + (finger.enrolment.pictures().next()?.origin + warp.middle()) * steps[1],
            turn: warp.turn * (steps[1] / steps[0]),
        };
        Some((
            tried.comparison.score,
            if is_swapped { motion.inverse() } else { motion },
        ))
    }
}

fn pairs_under(motion: &RigidMotion, a: &Template, b: &Template) -> Vec<(usize, usize)> {
    let moved = |minutia: &Minutia| {
        let at = motion.apply(&Pose::of(minutia, Complex32::ZERO, 1.0)).at;
        Minutia::new(at.re, at.im, minutia.direction + motion.rotation())
    };
    let moved = Vec::from_iter(a.minutiae().iter().map(moved));
    let mut pairs = Tolerance::SAME_MINUTIA.pair_up(&moved, b.minutiae(), b.dpi());
    pairs.sort_unstable();
    pairs
}

impl Ridged {
    fn new(image: Image, (x, y): (usize, usize), is_small: bool) -> Self {
        Self {
            image,
            corner: Complex32::new(x as f32, y as f32),
            is_small,
            touch: OnceLock::new(),
            finger: OnceLock::new(),
        }
    }

    fn touch(&self, engine: &Engine) -> Option<&Touch> {
        self.touch
            .get_or_init(|| Touch::new(engine, &self.image).ok())
            .as_ref()
    }

    fn finger(&self, engine: &Engine) -> Option<&EnrolledFinger> {
        let enrol = || {
            let mut finger = EnrolledFinger::with_engine(engine.clone());
            finger.add_read(self.touch(engine)?).ok().map(|_| finger)
        };
        self.finger.get_or_init(enrol).as_ref()
    }
}

impl Sample {
    /// A finger of an image that is not small, with the `part` that shows it and where that starts.
    pub(crate) fn of_part(template: Template, part: Image, corner: (usize, usize)) -> Self {
        Self {
            template: Some(template),
            ridges: Some(Ridged::new(part, corner, false).into()),
        }
    }

    /// Its template, unless it is small and has too few minutiae.
    pub fn template(&self) -> Option<&Template> {
        self.template.as_ref()
    }
}

impl From<Template> for Sample {
    /// With no image.
    fn from(template: Template) -> Self {
        Self {
            template: Some(template),
            ridges: None,
        }
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let image = self.ridges.as_ref().map(|ridges| &ridges.image);
        f.debug_struct("Sample")
            .field("template", &self.template)
            .field("image", &image)
            .finish()
    }
}
