//! One-to-many search and deduplication: a rough pass over every template, then the matcher on the
//! best of them.

#[cfg(feature = "gallery-files")]
mod atomic;
pub(crate) mod codes;
mod dedupe;
pub(crate) mod entry;
#[cfg(feature = "gallery-files")]
mod file;
mod first_pass;
mod options;
mod page;
mod pairs;
mod partners;
mod row;
mod search;
mod short_list;
mod sieves;
#[cfg(feature = "gallery-files")]
mod stamps;
#[cfg(any(feature = "gallery-files", feature = "registry"))]
mod stored_entry;
mod templates;

pub use dedupe::DedupeOptions;
pub use options::{MAX_SEARCH_THREADS, MAX_SHORT_LIST, SearchOptions, Threshold};
pub use pairs::{Pair, clusters};
pub use row::DedupeRow;
pub use short_list::{Hit, ShortList};
pub use templates::{Gallery, MAX_GALLERY_TEMPLATES};
