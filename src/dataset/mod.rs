//! A folder of labelled prints, to train on and to measure with.
//!
//! | path | content |
//! |---|---|
//! | `PART/SET/FINGER_IMPRESSION.png` | the prints, in any image format; a part is `train` or `test` |
//! | `minutiae/reference/SET.tsv` | the true minutiae |
//! | `minutiae/EXTRACTOR/SET.tsv` | an extractor's candidates, true and false |

mod sets;
mod table;

pub use sets::{Dataset, Set, is_kept_aside};
pub use table::{Table, read_table};
