//! Resilient back-propagation: descent by the gradient's sign alone.

use crate::error::{Error, Result};

const FIRST_STEP: f32 = 0.01;
const GROWTH: f32 = 1.2;
const SHRINKAGE: f32 = 0.5;
const SMALLEST_STEP: f32 = 1e-6;
const LARGEST_STEP: f32 = 1.0;

/// RPROP without weight backtracking (iRprop⁻), for full-batch gradients.
///
/// Each parameter has its own step, which grows by 1.2 while its gradient keeps its sign. When the
/// sign changes the step halves, and the parameter rests for one round.
#[derive(Clone, Debug)]
pub struct Rprop {
    steps: Vec<f32>,
    last_signs: Vec<i8>,
}

impl Rprop {
    /// An optimiser for as many parameters as there are in `parameters`.
    pub fn new(parameters: &[f32]) -> Self {
        Self {
            steps: vec![FIRST_STEP; parameters.len()],
            last_signs: vec![0; parameters.len()],
        }
    }

    /// Moves `parameters` one step against `gradient`.
    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32]) -> Result<()> {
        let count = self.steps.len();
        if parameters.len() != count
            || gradient.len() != count
            || gradient.iter().any(|g| g.is_nan())
        {
            let message =
                format!("RPROP needs {count} parameters and a number for the slope of each");
            return Err(Error::InvalidArgument(message));
        }
        let state = self.steps.iter_mut().zip(&mut self.last_signs);
        for ((parameter, &slope), (step, last_sign)) in
            parameters.iter_mut().zip(gradient).zip(state)
        {
            let mut sign = i8::from(slope > 0.0) - i8::from(slope < 0.0);
            match sign * *last_sign {
                1 => *step = (*step * GROWTH).min(LARGEST_STEP),
                -1 => (*step, sign) = ((*step * SHRINKAGE).max(SMALLEST_STEP), 0),
                _ => {}
            }
            *parameter -= f32::from(sign) * *step;
            *last_sign = sign;
        }
        Ok(())
    }
}
