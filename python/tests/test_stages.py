import pickle

import numpy as np
import pytest
from prints import image

from minutia import errors, features, learn
from minutia.synthetic import synthetic_minutiae

MINUTIAE = synthetic_minutiae(1)
PATCHES = features.patches(image(1), MINUTIAE)
RANDOM = np.random.default_rng(0)
LABELS = np.arange(400) % 2
# Only the last two columns tell the classes apart.
SAMPLES = RANDOM.normal(size=(400, 4)) + np.outer(LABELS, [0, 0, 2, 4])


def test_a_quarter_turn_of_a_patch_shifts_its_wedge_energies():
    small = features.patches(image(1), MINUTIAE, side=24, enhanced=True)
    filters = features.WedgeFilters()
    energies = filters.energies(small)
    assert energies.shape == (len(MINUTIAE), 180)
    turned = filters.energies(np.rot90(small, axes=(1, 2)))
    np.testing.assert_allclose(turned, np.roll(energies, 45, axis=1), atol=1e-3 * energies.max())
    np.testing.assert_allclose(filters.energies(small[3]), energies[3], atol=1e-3 * energies.max())


def test_gabor_coefficients_are_the_least_squares_solution():
    expansion = pickle.loads(pickle.dumps(features.GaborExpansion(ridge=0.5)))
    bases = expansion.bases.reshape(272, -1).astype(float)
    flat = PATCHES.reshape(len(PATCHES), -1)
    expected = np.linalg.solve(bases @ bases.T + 0.5 * np.eye(272), bases @ flat.T).T
    np.testing.assert_allclose(expansion.coefficients(PATCHES), expected, atol=1e-2)
    rebuilt = (expected @ bases).reshape(PATCHES.shape)
    np.testing.assert_allclose(expansion.reconstruct(expected), rebuilt, atol=1e-3)


def test_polarity():
    kinds = MINUTIAE[:, 4]
    signs = np.where(kinds == 2, -1, 1)[:, None, None]
    assert (features.as_endings(PATCHES, kinds) == signs * PATCHES).all()
    assert (features.as_endings(PATCHES) == features.as_endings(-PATCHES)).all()
    coefficients = features.GaborExpansion().coefficients(PATCHES)
    phases = features.relative_phases(coefficients)
    assert phases.shape == (len(PATCHES), 266)
    np.testing.assert_allclose(phases, features.relative_phases(-coefficients), atol=1e-6)


def test_selection_takes_the_features_that_tell_the_classes_apart():
    false, genuine = SAMPLES[LABELS == 0], SAMPLES[LABELS == 1]
    expected = abs(genuine.mean(0) - false.mean(0)) / (genuine.std(0) + false.std(0))
    np.testing.assert_allclose(features.discriminability(SAMPLES, LABELS), expected, atol=1e-4)
    assert features.select(SAMPLES, LABELS, above=0.5).tolist() == [3, 2]
    assert features.select(SAMPLES, LABELS, best=1).tolist() == [3]


@pytest.mark.parametrize("kind", [learn.Bayes, learn.Mlp])
def test_a_classifier_learns(kind):
    classifier = kind.train(np.asfortranarray(SAMPLES[:300]), LABELS[:300].astype(bool))
    probabilities = classifier.probabilities(SAMPLES[300:])
    assert ((probabilities > 0.5) == LABELS[300:]).mean() > 0.9
    assert ((classifier.log_odds(SAMPLES[300:]) > 0) == (probabilities > 0.5)).all()
    assert pickle.loads(pickle.dumps(classifier)) == classifier


def test_fishers_direction():
    fisher = learn.Fisher.train(SAMPLES, LABELS)
    assert ((fisher.project(SAMPLES) > 0) == LABELS).mean() > 0.95
    assert (fisher.direction.argmax(), round(fisher.criterion / 10)) == (3, 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: features.WedgeFilters().energies(PATCHES),
        lambda: features.patches(image(1), [[999, 0, 0]]),
        lambda: features.patches(image(1), MINUTIAE, side=10**9),
        lambda: features.as_endings(PATCHES, [1]),
        lambda: features.GaborExpansion(scales=[(10**9, 1, 1)]),
        lambda: features.relative_phases(SAMPLES),
        lambda: learn.Bayes.train(SAMPLES, 2 * LABELS - 1),
        lambda: learn.Bayes.train(SAMPLES, LABELS[1:]),
        lambda: learn.Bayes.train(SAMPLES, 0 * LABELS),
        lambda: learn.Bayes.train(SAMPLES, LABELS).probabilities(SAMPLES.T),
        lambda: learn.Mlp.train(SAMPLES, LABELS, hidden=[10**12]),
    ],
)
def test_what_does_not_fit_is_refused(call):
    with pytest.raises(errors.InvalidArgumentError):
        call()
