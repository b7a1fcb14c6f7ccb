//! Images from files.

use std::path::Path;

use crate::error::{Error, Result};
use crate::image::{Image, STANDARD_DPI};

impl Image {
    /// Reads an image file, with the resolution that it states.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let bytes = std::fs::read(path)?;
        let malformed = |error: &dyn std::error::Error| Error::malformed("image", error);
        let grey = image::load_from_memory(&bytes)
            .map_err(|e| malformed(&e))?
            .into_luma8();
        let png = png::Decoder::new(std::io::Cursor::new(&bytes))
            .read_info()
            .map_err(|e| malformed(&e))?;
        let dpi = png
            .info()
            .pixel_dims
            .map_or(STANDARD_DPI, |dims| (dims.xppu as f32 * 0.0254).round());
        let (width, height) = (grey.width() as usize, grey.height() as usize);
        Self::new(grey.into_raw(), width, height, dpi)
    }
}
