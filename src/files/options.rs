//! What the caller says of a file.

/// What a file may not say about itself, and the calls that open files with it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OpenOptions {
    /// The resolution, in place of what a file states.
    pub dpi: Option<f32>,
    /// The convention of an xyt file. With none it is native, and one that looks like `-m1` is
    /// refused.
    pub xyt: Option<XytConvention>,
    /// The width and height of raw pixels, or of an xyt file's image.
    pub size: Option<(usize, usize)>,
}

/// Which of MINDTCT's two conventions an xyt file follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum XytConvention {
    /// Its default, which BOZORTH3 reads.
    Native,
    /// That of its `-m1`.
    M1,
}
