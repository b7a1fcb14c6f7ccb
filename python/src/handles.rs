//! The two classes that every other call takes. Their methods are in `image` and `template`.

use std::sync::Arc;

use pyo3::prelude::*;

/// An 8-bit grey image of a finger, a slap or a card, and its resolution.
///
/// `source` is a path, a file's bytes, an open binary file, a Pillow image, or an array of any
/// type and layout, indexed `[y, x]` or `[y, x, channel]`. The resolution is `dpi`, or else the one
/// that the file or the Pillow image states, or else 500. `options` are those of
/// `minutia.typing.OpenOptions`.
#[pyclass(frozen, eq, module = "minutia")]
#[derive(PartialEq)]
pub struct Image(pub Arc<minutia::Image>);

/// A print, ready to be compared: its minutiae, and descriptors of the ridges if it had an image.
///
/// Make one with `from_file`, `from_image`, `from_minutiae` or `from_bytes`.
#[pyclass(frozen, module = "minutia")]
pub struct Template(pub minutia::Template);
