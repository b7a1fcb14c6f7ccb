//! One-to-many search: a rough pass over every template, then the matcher on the best of them.

#[cfg(feature = "gallery-files")]
mod atomic;
mod codes;
#[cfg(feature = "gallery-files")]
mod file;
mod first_pass;
mod options;
mod page;
mod search;
mod short_list;
mod templates;

pub use options::{MAX_SEARCH_THREADS, MAX_SHORT_LIST, SearchOptions, Threshold};
pub use short_list::{Hit, ShortList};
pub use templates::{Gallery, MAX_GALLERY_TEMPLATES};
