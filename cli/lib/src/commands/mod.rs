//! One module for each subcommand: its arguments, and how its result is shown.

pub mod audit;
pub mod bozorth3;
pub mod check;
pub mod compare;
pub mod convert;
pub mod dedupe;
pub mod enrol;
pub mod evaluate;
pub mod export;
pub mod extract;
pub mod identify;
pub mod import;
pub mod inspect;
pub mod keys;
pub mod list;
pub mod mindtct;
pub mod remove;
pub mod rist;
pub mod train;
pub mod verify;
