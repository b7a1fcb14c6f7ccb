//! One finger of an image, as the caller gets it.

use crate::capture::Bounds;
use crate::fault::Fault;
use crate::matching::Template;

/// One finger of an image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FoundFinger {
    /// Where it lies.
    pub bounds: Bounds,
    /// What is wrong with it, the worst first. A good capture has none.
    pub faults: Vec<Fault>,
    /// Its template's [quality](Template::quality), or 0 if it has none.
    pub quality: f32,
    /// With minutiae in the pixels of the whole image. None if the finger shows too few.
    pub template: Option<Template>,
}

impl FoundFinger {
    pub(super) fn new(
        bounds: Bounds,
        mut faults: Vec<Fault>,
        quality: f32,
        template: Option<Template>,
    ) -> Self {
        if template.is_none() && !faults.contains(&Fault::TooLittleFinger) {
            faults.push(Fault::TooLittleFinger);
        }
        Self {
            bounds,
            faults,
            quality,
            template,
        }
    }
}
