//! How long a network trains, and from which seed.

use std::fmt;

use crate::error::{Error, Result};

/// How to train a convolutional network. The same prints and seed give the same model on the
/// same vector path.
#[derive(Clone, Copy)]
pub struct Schedule<'a> {
    /// The number of batches.
    pub steps: usize,
    /// Decides the first weights, the order of the samples and their augmentation.
    pub seed: u64,
    /// Called after each step with the steps done and the batch's loss.
    pub progress: Option<&'a dyn Fn(usize, f32)>,
}

impl Schedule<'_> {
    /// `steps` batches from `seed`, with no report of progress.
    pub fn new(steps: usize, seed: u64) -> Self {
        Self {
            steps,
            seed,
            progress: None,
        }
    }

    /// Calls `step`, which returns its loss, as often as scheduled.
    pub(crate) fn run(&self, mut step: impl FnMut() -> f32) -> Result<()> {
        if self.steps == 0 {
            return Err(Error::InvalidArgument(
                "training needs at least one step".into(),
            ));
        }
        for done in 1..=self.steps {
            let loss = step();
            if let Some(progress) = self.progress {
                progress(done, loss);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Schedule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Schedule({} steps, seed {})", self.steps, self.seed)
    }
}
