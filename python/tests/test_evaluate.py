import pickle
from pathlib import Path

import numpy as np
import pytest
from prints import BLANK, named, save, template

from minutia import Image, Pipeline, Template, errors, evaluate


def test_error_rates_of_known_scores():
    rates = evaluate.ErrorRates(genuine=[2, 5, 6, 7], impostor=np.array([0, 1, 1, 3]))
    assert (rates.eer, rates.auc) == (0.25, 15 / 16)
    assert rates.at_threshold(2)[1:] == (0.25, 0)
    assert rates.at_fmr(0) == (5, 0, 0.25)
    assert (rates.resolves(0.25), rates.resolves(0.01)) == (True, False)
    thresholds, fmr, fnmr = rates.curve()
    assert (thresholds[0], fmr[0], fnmr[0], fmr[-1], fnmr[-1]) == (0, 1, 0, 0, 1)
    with pytest.raises(errors.InvalidArgumentError):
        evaluate.ErrorRates([np.nan], [1])


def test_a_folder_and_a_dict_score_alike_and_failures_stay_in():
    prints = named() | {"3_2": Image(BLANK)}
    save(Path("prints"), prints)
    scores = evaluate.score_prints("prints", threads=2)
    assert scores == evaluate.score_prints(prints) == pickle.loads(pickle.dumps(scores))
    assert list(scores.failures) == ["3_2"]
    pairs = scores.pairs
    assert (len(pairs["score"]), pairs["genuine"].sum(), pairs["failed"].sum()) == (36, 6, 8)
    assert pairs["score"][0] == template(0).score(template(0, 1))
    assert scores.rates().at_threshold(40)[1:] == (0, 2 / 6)
    report = scores.report(resamples=50)
    assert (report.impostor, report.fmr100, report.zero_fmr.value) == (30, None, 2 / 6)
    assert "EER" in str(report)
    assert [pair.genuine for pair in scores.worst_pairs(1)] == [True, False]
    assert len(evaluate.score_prints(prints, fvc=True).pairs["score"]) == 12


def test_a_damaged_file_is_not_left_out_of_the_rates():
    save(Path("prints"), named())[0].write_bytes(b"\x89PNG\r\n\x1a\n")
    with pytest.raises(errors.MalformedError, match=r"0_0\.png"):
        evaluate.score_prints("prints")


def test_a_score_file_is_read_back():
    Path("scores.tsv").write_text(evaluate.score_prints(named()).to_tsv())
    assert evaluate.Scores.open("scores.tsv").rates().eer == 0
    assert evaluate.Scores.open("scores.tsv", distances=True).rates().eer == 1


def test_rist_blames_an_extractor_that_prefers_upright_prints():
    def upright_better(image):
        minutiae = Template.from_image(image).minutiae
        return minutiae if image.height > image.width else minutiae[:8]

    assert not evaluate.rist(named(), angles=[90], control=False).rejects
    result = evaluate.rist(named(6), Pipeline(extractor=upright_better))
    verdicts = [turn.scores.verdict == "rejected" for turn in result.turns]
    assert (result.rejects, verdicts) == (True, [True, False, True])
    assert result.turns[0].control.verdict != "rejected"
    assert result.turns[0].scores.percent_change.high < 0
    assert "rejected" in str(result)


def test_rist_on_any_detectors_counts():
    quarter, half, _ = evaluate.rist_on_counts(named(), lambda image: image.width)
    assert (quarter.signed.upright, quarter.signed.turned) == (320, 400)
    assert (quarter.changed, half.changed) == (1, 0)
    with pytest.raises(ZeroDivisionError):
        evaluate.rist_on_counts(named(), lambda _: 1 // 0)
