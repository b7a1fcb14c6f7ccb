"""On real prints from `$MINUTIA_DATA`. Without them, run `pytest -m 'not real'`."""

import os
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import minutia
from minutia import evaluate, formats

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def data():
    return Path(os.environ["MINUTIA_DATA"]).resolve(strict=True)


def test_every_way_into_a_real_print_gives_one_template(data):
    path = data / "test/fvc2002-db2b/101_1.png"
    expected = minutia.Template.from_file(path)
    assert expected.dpi == 569
    with PIL.Image.open(path) as opened:
        assert minutia.Template.from_image(opened) == expected
        assert minutia.Template.from_image(np.asarray(opened) / 255, dpi=569) == expected


@pytest.mark.filterwarnings("ignore::minutia.FileWarning")
def test_pillow_and_the_library_decode_alike(data):
    expected = minutia.Image(data / "formats/images/same-grey.png").pixels
    paths = sorted(data.glob("formats/images/same*"))
    assert len(paths) > 5
    for path in paths:
        with PIL.Image.open(path) as opened:
            assert (minutia.Image(opened).pixels == expected).all(), path
            assert minutia.Image(opened) == minutia.Image(path), path


def test_a_real_set_is_matched_and_deduplicated(data):
    paths = sorted(data.glob("test/fvc2002-db1b/*.png"))
    assert len(paths) == 80
    templates = minutia.extract_many(paths, threads=0)
    scores = evaluate.score_prints(paths[0].parent, threads=0)
    pairs = scores.pairs
    matrix = minutia.score_matrix(templates)
    assert (matrix[pairs["probe"], pairs["reference"]] == pairs["score"]).all()
    assert scores.rates().eer < 0.01
    found = minutia.clusters(minutia.Gallery(templates).dedupe())
    assert found == np.arange(80).reshape(10, 8).tolist()


def test_mindtcts_minutiae_are_read_and_cleaned(data):
    image = minutia.Image(data / "test/fvc2002-db1b/101_1.png")
    (xyt,) = data.glob("formats/nbis/*101_1.xyt")
    candidates = formats.read_minutiae(xyt, size=(image.width, image.height)).minutiae
    assert formats.to_xyt(candidates, height=image.height) == xyt.read_text()
    kept = minutia.Verifier().verify(image, candidates)
    assert 10 < len(kept) < len(candidates)
    mate = minutia.Template.from_file(data / "test/fvc2002-db1b/101_2.png")
    assert minutia.Template.from_minutiae(kept, image=image).compare(mate).is_match(1e-4)
