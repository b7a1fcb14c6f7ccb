//! A file on the disk, or its content in memory.

use std::path::Path;

/// Where a file's content comes from.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// The file at this path.
    Path(&'a Path),
    /// These bytes. Errors and notes call them `<bytes>`.
    Bytes(&'a [u8]),
}

impl<'a> Input<'a> {
    /// What errors and notes call it.
    pub fn name(self) -> &'a Path {
        match self {
            Self::Path(path) => path,
            Self::Bytes(_) => Path::new("<bytes>"),
        }
    }
}

/// Any path, or an [`Input`].
pub trait AsInput {
    /// Where its content comes from.
    fn as_input(&self) -> Input<'_>;
}

impl<P: AsRef<Path>> AsInput for P {
    fn as_input(&self) -> Input<'_> {
        Input::Path(self.as_ref())
    }
}

impl AsInput for Input<'_> {
    fn as_input(&self) -> Input<'_> {
        *self
    }
}
