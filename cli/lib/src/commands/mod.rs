//! One module for each subcommand: its arguments, and how its result is shown.

pub mod audit;
pub mod bozorth3;
pub mod compare;
pub mod convert;
pub mod evaluate;
pub mod extract;
pub mod identify;
pub mod inspect;
pub mod mindtct;
pub mod rist;
pub mod train;
pub mod verify;
