//! What the caller knows of the sensor behind an image.

/// The least contrast of a finger's ridges by default, in grey levels.
pub const MIN_CONTRAST: f32 = 5.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sensor {
    pub is_dpi_pinned: bool,
    pub min_contrast: f32,
}

impl Default for Sensor {
    fn default() -> Self {
        Self {
            is_dpi_pinned: false,
            min_contrast: MIN_CONTRAST,
        }
    }
}
