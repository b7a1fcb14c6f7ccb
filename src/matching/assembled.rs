//! Templates that are put together from others, for benchmarks that need many.

use super::points::MAX_TEMPLATE_MINUTIAE;
use super::scale::RidgeScale;
use super::template::Template;
use crate::capture::survey::Dirt;
use crate::error::{Error, Result, check_limit};
use crate::geometry::{Minutia, STANDARD_DPI};

impl Template {
    /// A clean print at 500 dpi, each of whose minutiae has the texture of another template's minutia
    /// with that index.
    #[doc(hidden)]
    pub fn assembled(parts: &[(Minutia, &Self, usize)]) -> Result<Self> {
        check_limit("the number of minutiae", parts.len(), MAX_TEMPLATE_MINUTIAE)?;
        let template = Self::bare(parts.iter().map(|part| part.0).collect(), STANDARD_DPI)?;
        let model = parts[0].1.texture_model();
        let descriptor = |&(_, source, index): &(Minutia, &Self, usize)| {
            let side = source
                .texture
                .as_ref()
                .filter(|side| Some(side.model) == model)?;
            side.descriptors.iter().nth(index)
        };
        let (descriptors, model) = Option::<Vec<_>>::from_iter(parts.iter().map(descriptor))
            .zip(model)
            .ok_or_else(|| {
                Error::InvalidArgument("a minutia has no texture of the first's model".into())
            })?;
        let scale = RidgeScale {
            coarseness: 1.0,
            zoom: 1.0,
            is_pinned: false,
        };
        Ok(template.with_texture(&descriptors, model, (Some(scale), Dirt::default())))
    }
}
