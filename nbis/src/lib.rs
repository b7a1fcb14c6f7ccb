//! NBIS as the peer that `minutia` is measured against, and the named pipelines that are made of both.
//!
//! The command, the tests and the benchmarks share it. The library does not depend on it.

mod named;
mod ports;

pub use named::NamedPipeline;
pub use ports::{bozorth3, bozorth3_rows, mindtct};
