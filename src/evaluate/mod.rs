//! Measuring any extractor and matcher.
//!
//! A [`System`] gives [`Scores`], whose [`Summary`] holds the error rates, and [`Rist`], the
//! rotation test. An [`Audit`] shows what preprocessing did to a print.

#[cfg(feature = "plots")]
pub mod plot;

mod audit;
#[cfg(feature = "plots")]
mod picture;
mod prints;
mod rates;
mod rist;
mod samples;
mod score_file;
mod scores;
mod statistics;
mod student;
mod summary;
mod system;
mod touches;
mod worst;

pub use audit::{
    AdjustmentMap, Audit, Change, ChangedMinutia, Confirmation, Distrusting, Fidelity, Geometry,
    MinutiaChanges, Region, confirm,
};
#[cfg(feature = "plots")]
pub use picture::{Colour, Mark, Panel, Picture, Place, Shape};
pub use prints::{NamedPrint, Protocol};
pub use rates::{ErrorRates, OperatingPoint};
pub use rist::{
    CountTest, Observation, QUARTER_TURNS, Rebuild, Rist, TurnTest, Turned, Verdict, rist_on_counts,
};
pub use samples::{Naming, Sample};
pub use scores::{Failure, RejectionPoint, ScoredPair, Scores};
pub use statistics::{PValue, PairedTest, holm};
pub use summary::{Bootstrap, Estimate, Report, Summary};
pub use system::{Progress, System};
pub use touches::TouchTest;
pub use worst::{Doubt, WorstPair};
