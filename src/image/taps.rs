//! The weights that filter or resample one axis of an image.
//!
//! The output's grid shares its centre with the input's, so a result turns exactly with its image.

/// For each output sample, a run of input samples and their weights.
pub(crate) struct Taps {
    firsts: Vec<usize>,
    weights: Vec<f32>,
    run: usize,
}

/// Where sample `index` of `outputs`, `step` inputs apart, lies among `inputs`.
pub(crate) fn position(index: f32, outputs: usize, inputs: usize, step: f32) -> f32 {
    (index - (outputs - 1) as f32 / 2.0) * step + (inputs - 1) as f32 / 2.0
}

impl Taps {
    /// `kernel` maps a distance in input samples, less than `radius`, to a weight. Weights sum to
    /// one, also where the border cuts them.
    pub fn new(
        inputs: usize,
        outputs: usize,
        step: f32,
        radius: f32,
        kernel: impl Fn(f32) -> f32,
    ) -> Self {
        let run = ((2.0 * radius).ceil() as usize).min(inputs);
        let mut taps = Self {
            firsts: Vec::with_capacity(outputs),
            weights: Vec::with_capacity(outputs * run),
            run,
        };
        let mut last_offset = f32::NAN;
        for index in 0..outputs {
            let centre =
                position(index as f32, outputs, inputs, step).clamp(0.0, (inputs - 1) as f32);
            let first = ((centre - radius + 1.0) as usize).min(inputs - run);
            let (offset, start) = (first as f32 - centre, taps.weights.len());
            taps.firsts.push(first);
            // A whole step repeats its weights, which saves the kernel's exponentials.
            if offset == last_offset {
                taps.weights.extend_from_within(start - run..);
                continue;
            }
            last_offset = offset;
            let distances = (0..run).map(|k| (offset + k as f32).abs());
            taps.weights
                .extend(distances.map(|d| if d < radius { kernel(d) } else { 0.0 }));
            let total: f32 = taps.weights[start..].iter().sum();
            taps.weights[start..]
                .iter_mut()
                .for_each(|weight| *weight /= total);
        }
        taps
    }

    /// A Gaussian blur of `sigma` input samples.
    pub fn gaussian(inputs: usize, outputs: usize, step: f32, sigma: f32) -> Self {
        let radius = (2.5 * sigma).max(1.0);
        Self::new(inputs, outputs, step, radius, |d| {
            (-0.5 * (d / sigma).powi(2)).exp()
        })
    }

    /// Linear interpolation, for enlarging.
    pub fn linear(inputs: usize, outputs: usize, step: f32) -> Self {
        Self::new(inputs, outputs, step, 1.0, |d| 1.0 - d)
    }

    /// Catmull-Rom interpolation, widened against aliasing when it shrinks.
    pub fn cubic(inputs: usize, outputs: usize, step: f32) -> Self {
        let widening = step.max(1.0);
        Self::new(inputs, outputs, step, 2.0 * widening, |d| {
            catmull_rom(d / widening)
        })
    }

    pub fn outputs(&self) -> usize {
        self.firsts.len()
    }

    /// The first input of output `index`, and the weights from there on.
    #[inline(always)]
    pub fn of(&self, index: usize) -> (usize, &[f32]) {
        (
            self.firsts[index],
            &self.weights[index * self.run..][..self.run],
        )
    }
}

/// The cubic interpolation weight at a distance of 0 to 2 samples.
#[inline(always)]
pub(crate) fn catmull_rom(d: f32) -> f32 {
    if d < 1.0 {
        (1.5 * d - 2.5) * d * d + 1.0
    } else {
        ((2.5 - 0.5 * d) * d - 4.0) * d + 2.0
    }
}
