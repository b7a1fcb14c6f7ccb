import gc
import pickle
import weakref

import numpy as np
import pytest
from prints import image, named, template

import minutia
from minutia import Pipeline, Template, Twist, Verifier, errors, evaluate
from minutia.synthetic import synthetic_minutiae

TRUE = synthetic_minutiae(1)
# Halfway between true ones, on plain ridges.
FALSE = (TRUE[:-1] + TRUE[1:])[:10] / 2 * [1, 1, 1, 1, 0]


def extractor(image):
    return Template.from_image(image).minutiae


def matcher(probe, reference):
    return Template.from_minutiae(probe).score(Template.from_minutiae(reference))


@pytest.mark.parametrize("model", ["conv", "wedge", "gabor", "fused"])
def test_every_verifier_prefers_true_minutiae(model):
    verifier = pickle.loads(pickle.dumps(Verifier(model)))
    true, false = (verifier.probabilities(image(1), one).mean() for one in (TRUE, FALSE))
    assert true > false + 0.3


def test_verification_says_which_candidates_stay():
    candidates = np.vstack([FALSE, TRUE])
    kept, index = Verifier().verify(image(1), candidates, correct=False, return_index=True)
    np.testing.assert_allclose(kept[:, :3], candidates[index, :3], atol=1e-4)
    assert (index < len(FALSE)).sum() < 4
    assert len(index) > 0.8 * len(TRUE)
    with pytest.raises(errors.InvalidMinutiaeError, match="do not fit"):
        Verifier().verify(image(2), TRUE)


def test_a_pipeline_verifies_its_extractor():
    candidates = np.vstack([FALSE, TRUE])
    pipeline = Pipeline(extractor=lambda _: candidates, matcher=matcher, verifier=Verifier())
    assert (pipeline.extract(image(1)).minutiae == Verifier().verify(image(1), candidates)).all()


def test_the_twist_runs_over_python_stages_and_reuses_its_extractions():
    pipeline = Pipeline(extractor=extractor, matcher=matcher, twist=Twist(high=np.inf))
    probe, reference = pipeline.extract(image(1)), pipeline.extract(image(1, 1).rotated(40))
    report = pipeline.compare(probe, reference)
    assert (report.outcome, report.extractions) == ("twisted", 2)
    assert report.first == matcher(probe.minutiae, reference.minutiae)
    assert min(report.first, report.second) <= report.score <= max(report.first, report.second)
    assert pipeline.compare(probe, reference).extractions == 0
    copy = pickle.loads(pickle.dumps(pipeline))
    assert copy.compare(image(1), image(1, 1).rotated(40)) == report
    with pytest.raises(errors.InvalidArgumentError, match="another pipeline"):
        copy.compare(probe, reference)


def test_a_matcher_may_state_the_rotation():
    pipeline = Pipeline(matcher=lambda *_: (np.float64(7), -33), twist=Twist(threshold=1))
    report = pipeline.compare(pipeline.features_of(TRUE), template(1))
    assert (report.score, report.outcome) == (7, "above band")
    assert report.rotation == pytest.approx(-33, abs=1e-3)


def failing(error):
    def stage(*_):
        raise error

    return stage


@pytest.mark.parametrize("stage", ["extractor", "matcher"])
@pytest.mark.parametrize("error", [OSError(5), KeyboardInterrupt(), errors.NoFingerError("mine")])
def test_an_exception_in_a_stage_comes_back_as_itself(stage, error):
    with pytest.raises(type(error)) as raised:
        Pipeline(**{stage: failing(error)}).compare(image(1), image(2))
    assert raised.value is error
    assert raised.traceback[-1].name == "stage"


@pytest.mark.parametrize("stage", ["extractor", "matcher"])
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("measure", [evaluate.score_prints, evaluate.rist])
def test_a_bug_in_a_stage_is_not_counted_as_a_failed_print(stage, threads, measure):
    error = ZeroDivisionError()
    with pytest.raises(ZeroDivisionError) as raised:
        measure(named(), Pipeline(**{stage: failing(error)}), threads=threads)
    assert raised.value is error


def test_the_twist_goes_on_without_an_image_that_the_extractor_gives_up_on():
    def upright_only(image):
        if image.width != 320:
            raise errors.ExtractionFailedError("turned")
        return extractor(image)

    pipeline = Pipeline(extractor=upright_only, twist=Twist(high=np.inf))
    assert pipeline.compare(image(1), image(1, 1)).outcome == "nothing extracted"


@pytest.mark.parametrize(
    "stages",
    [{"extractor": lambda _: None}, {"matcher": lambda *_: "high"}, {"matcher": lambda *_: np.nan}],
)
def test_a_stage_that_gives_nonsense_is_an_error(stages):
    with pytest.raises((TypeError, minutia.Error)):
        Pipeline(**stages).compare(image(1), image(2))


def test_a_pipeline_of_its_owners_methods_is_collected():
    class Owner:
        def extract(self, image):
            return TRUE

    owner = Owner()
    owner.features = Pipeline(extractor=owner.extract).extract(image(1))
    gc.collect()
    assert len(owner.features.minutiae) > 0
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None
