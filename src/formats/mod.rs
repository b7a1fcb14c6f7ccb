//! Image files, NBIS files, and ISO and ANSI records.

#[cfg(feature = "image-files")]
mod image_file;
