//! A loss that turns each output towards a target.

/// `weight` times the mean of 1 less the cosine between each of `outputs` and its target, `width`
/// values each. Adds its slopes to `slopes`.
pub(crate) fn cosine_loss(
    outputs: &[f32],
    targets: &[f32],
    width: usize,
    weight: f32,
    slopes: &mut [f32],
) -> f32 {
    let weight = weight / (outputs.len() / width) as f32;
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let mut loss = 0.0;
    for ((output, target), slopes) in outputs
        .chunks(width)
        .zip(targets.chunks(width))
        .zip(slopes.chunks_mut(width))
    {
        let [length, target_length] = [output, target].map(|row| dot(row, row).sqrt() + 1e-9);
        let cosine = dot(output, target) / (length * target_length);
        for ((slope, output), target) in slopes.iter_mut().zip(output).zip(target) {
            *slope += weight * (cosine * output / length - target / target_length) / length;
        }
        loss += weight * (1.0 - cosine);
    }
    loss
}

#[test]
fn slopes_match_finite_differences() {
    let mut rng = fastrand::Rng::with_seed(6);
    let [outputs, targets] = [(); 2].map(|()| Vec::from_iter((0..4 * 16).map(|_| rng.f32() - 0.5)));
    let mut slopes = vec![0.0; outputs.len()];
    cosine_loss(&outputs, &targets, 16, 3.0, &mut slopes);
    for (index, slope) in slopes.iter().enumerate() {
        let moved = |step| {
            let mut outputs = outputs.clone();
            outputs[index] += step;
            cosine_loss(&outputs, &targets, 16, 3.0, &mut slopes.clone())
        };
        assert!(((moved(0.01) - moved(-0.01)) / 0.02 - slope).abs() < 5e-4);
    }
}
