//! People and their fingers in one SQLite file, which many processes may share.
//!
//! ```
//! use minutia::{Registry, Template, synthetic::Finger};
//!
//! let print = |finger, index| Template::from_image(&Finger::new(finger).print(index).image);
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("people.db");
//! let registry = Registry::open_or_create(path)?;
//! registry.enrol("ann", [print(1, 1)?])?;
//! assert!(registry.check("ann", [print(1, 2)?])?.is_match(1e-4));
//! # Ok::<(), minutia::Error>(())
//! ```

mod content;
mod database;
mod dedupe;
mod enrol;
mod export;
mod finger;
mod form;
mod fusion;
mod identify;
mod impression;
mod index;
mod key;
mod names;
mod padding;
mod person;
mod plan;
mod private_file;
#[allow(
    clippy::module_inception,
    reason = "the file holds the type of its name"
)]
mod registry;
mod seal;
mod tables;
mod touches;

pub use enrol::{EnrolOptions, Import};
pub use export::ExportFormat;
pub use finger::{Finger, MAX_FINGERS, MAX_IMPRESSIONS};
pub use identify::PersonScore;
pub use impression::Impression;
pub use key::Key;
pub use names::Naming;
pub use person::{Listed, MAX_ID_BYTES, Person};
pub use registry::{Registry, RegistryOptions};
