//! The mathematics of Bayes, the network, RPROP and Fisher's discriminant.

use minutia::Error;
use minutia::learn::{Bayes, BayesOptions, Fisher, LabelledFeatures, Mlp, MlpOptions, Rprop};
use ndarray::{Array2, array};

/// Points in a square far from the origin; those in two opposite quarters are genuine.
fn exclusive_or(count: usize, seed: u64) -> LabelledFeatures {
    let mut rng = fastrand::Rng::with_seed(seed);
    let points = Array2::from_shape_fn((count, 2), |_| 100.0 + 20.0 * rng.f32());
    let labels = points
        .outer_iter()
        .map(|p| (p[0] > 110.0) == (p[1] > 110.0))
        .collect();
    LabelledFeatures::new(points, labels).unwrap()
}

fn share_right(scores: &[f32], samples: &LabelledFeatures) -> f32 {
    let right = scores
        .iter()
        .zip(samples.labels())
        .filter(|(score, label)| (**score > 0.0) == **label);
    right.count() as f32 / scores.len() as f32
}

#[test]
fn bayes_matches_a_worked_case() {
    // False: N(0, 1) and N(10, 2²). Genuine: N(3, 2²) and N(10, 1). The third feature is constant.
    let features = array![
        [-1.0, 8.0, 7.0],
        [1.0, 12.0, 7.0],
        [1.0, 9.0, 7.0],
        [5.0, 11.0, 7.0],
        [1.0, 9.0, 7.0],
        [5.0, 11.0, 7.0]
    ];
    let samples =
        LabelledFeatures::new(features, vec![false, false, true, true, true, true]).unwrap();
    // At (2, 12) the deviations cancel, and the exponents are −(4 + 1)/2 and −(1/4 + 4)/2.
    let ratio = (2.5f32 - 2.125).exp();
    for (prior, odds) in [(None, 2.0), (Some(0.2), 0.25)] {
        let bayes = Bayes::train(
            &samples,
            &BayesOptions {
                prior,
                ..BayesOptions::default()
            },
        )
        .unwrap();
        let got = bayes
            .probabilities(array![[2.0, 12.0, 9.0]].view())
            .unwrap()[0];
        assert!((got - ratio * odds / (1.0 + ratio * odds)).abs() < 1e-6);
        assert_eq!(Bayes::from_bytes(&bayes.to_bytes()).unwrap(), bayes);
    }
}

#[test]
fn bayes_bears_a_feature_that_is_constant_in_each_class() {
    let samples = LabelledFeatures::new(
        array![[0.0], [0.0], [1.0], [1.0]],
        vec![false, false, true, true],
    )
    .unwrap();
    let bayes = Bayes::train(&samples, &BayesOptions::default()).unwrap();
    assert_eq!(
        bayes.probabilities(array![[0.1], [0.9]].view()).unwrap(),
        [0.0, 1.0]
    );
}

#[test]
fn gradients_match_finite_differences() {
    let mut rng = fastrand::Rng::with_seed(1);
    let features = Array2::from_shape_fn((500, 3), |_| 2.0 * rng.f32() - 1.0);
    let labels = features
        .outer_iter()
        .map(|row| row[0] > row[1] * row[2])
        .collect();
    let samples = LabelledFeatures::new(features, labels).unwrap();
    for (hidden, count) in [(&[][..], 4), (&[5], 26), (&[4, 3], 35)] {
        let parameters: Vec<f32> = (0..count).map(|_| 2.0 * rng.f32() - 1.0).collect();
        let at = |index: usize, step: f32| {
            let mut moved = parameters.clone();
            moved[index] += step;
            Mlp::from_parameters(3, hidden, &moved)
                .unwrap()
                .loss_and_gradient(&samples)
                .unwrap()
        };
        let gradient = at(0, 0.0).1;
        assert_eq!(gradient.len(), count);
        for (index, slope) in gradient.iter().enumerate() {
            let difference = (at(index, 0.004).0 - at(index, -0.004).0) / 0.008;
            assert!(
                (slope - difference).abs() < 1e-4,
                "{hidden:?} {index}: {slope} for {difference}"
            );
        }
    }
}

#[test]
fn rprop_grows_its_step_then_halves_it_and_rests() {
    let mut parameters = [0.0];
    let mut rprop = Rprop::new(&parameters);
    for (slope, expected) in [
        (5.0, -0.01),
        (1e-9, -0.022),
        (-3.0, -0.022),
        (-3.0, -0.016),
        (0.0, -0.016),
    ] {
        rprop.step(&mut parameters, &[slope]).unwrap();
        assert!((parameters[0] - expected).abs() < 1e-7);
    }
    assert!(rprop.step(&mut parameters, &[f32::NAN]).is_err());
}

#[test]
fn the_network_separates_what_fishers_discriminant_cannot() {
    let (training, unseen) = (exclusive_or(600, 1), exclusive_or(600, 2));
    let fisher = Fisher::train(&training).unwrap();
    assert!(fisher.criterion() < 0.05);
    assert!(share_right(&fisher.project(unseen.features()).unwrap(), &unseen) < 0.65);
    let network = Mlp::train(&training, &MlpOptions::default()).unwrap();
    assert_eq!((network.inputs(), network.hidden()), (2, vec![10]));
    assert!(share_right(&network.log_odds(unseen.features()).unwrap(), &unseen) > 0.95);
}

#[test]
fn the_seed_decides_the_network() {
    let train = |seed| {
        Mlp::train(
            &exclusive_or(50, 1),
            &MlpOptions {
                epochs: 20,
                seed,
                ..MlpOptions::default()
            },
        )
        .unwrap()
    };
    assert_eq!(Mlp::from_bytes(&train(1).to_bytes()).unwrap(), train(1));
    assert_ne!(train(1), train(2));
}

#[test]
fn fisher_matches_a_worked_case() {
    // Both classes have the covariance [[1, 1], [1, 2]], and their means lie (1, 0) apart.
    let class = array![[1.0, 2.0], [1.0, 0.0], [-1.0, 0.0], [-1.0, -2.0]];
    let features = ndarray::concatenate![ndarray::Axis(0), class, &class + &array![1.0, 0.0]];
    let fisher = Fisher::train(
        &LabelledFeatures::new(features, (0..8).map(|row| row > 3).collect()).unwrap(),
    )
    .unwrap();
    let place = fisher.project(array![[1.5, 0.5]].view()).unwrap()[0];
    let got = [
        fisher.direction()[0],
        fisher.direction()[1],
        fisher.criterion(),
        place,
    ];
    assert!(
        got.iter()
            .zip([2.0, -1.0, 1.0, 1.5])
            .all(|(a, b)| (a - b).abs() < 1e-4),
        "{got:?}"
    );
    assert_eq!(Fisher::from_bytes(&fisher.to_bytes()).unwrap(), fisher);
}

#[test]
fn bad_samples_options_and_models_are_refused_by_name() {
    let labels = || vec![true, true, false, false];
    for labels in [vec![true; 4], vec![false; 4]] {
        let one_class = LabelledFeatures::new(Array2::ones((4, 2)), labels);
        assert!(matches!(one_class, Err(Error::InsufficientData(_))));
    }
    let samples = exclusive_or(20, 1);
    let bayes = Bayes::train(&samples, &BayesOptions::default()).unwrap();
    let errors = [
        LabelledFeatures::new(Array2::from_elem((4, 2), f32::NAN), labels()).err(),
        LabelledFeatures::new(Array2::ones((3, 2)), labels()).err(),
        LabelledFeatures::new(Array2::ones((4, 0)), labels()).err(),
        samples.select(&[2]).err(),
        Bayes::train(
            &samples,
            &BayesOptions {
                prior: Some(1.0),
                ..BayesOptions::default()
            },
        )
        .err(),
        Mlp::train(
            &samples,
            &MlpOptions {
                hidden: vec![0],
                ..MlpOptions::default()
            },
        )
        .err(),
        Mlp::train(
            &samples,
            &MlpOptions {
                hidden: vec![usize::MAX],
                ..MlpOptions::default()
            },
        )
        .err(),
        Mlp::from_parameters(2, &[], &[0.0; 2]).err(),
        bayes.log_odds(array![[1.0]].view()).err(),
        bayes.log_odds(array![[1.0, f32::INFINITY]].view()).err(),
    ];
    for (index, error) in errors.iter().enumerate() {
        assert!(matches!(error, Some(Error::InvalidArgument(_))), "{index}");
    }
    assert!(matches!(
        Mlp::from_bytes(&bayes.to_bytes()),
        Err(Error::Malformed { .. })
    ));
}
