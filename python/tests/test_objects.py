"""What every object and call has in common."""

import copy
import inspect
import io
import itertools
import pickle
import re
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest
from prints import BLANK, image, named, template, touch

import minutia
from minutia import _native, errors, evaluate, features, formats, learn, pictures


def finger():
    finger = minutia.EnrolledFinger()
    finger.add(touch(0, 70, 110))
    return finger


SCORES = evaluate.score_prints(named())
PATCHES = features.patches(image(1), template(1).minutiae)
OBJECTS = [
    image(1),
    template(1),
    template(1).compare(template(1, 1)),
    image(1).fingers()[0],
    finger(),
    finger().compare(touch(1, 70, 110)),
    minutia.Gallery([template(1)]),
    minutia.Gallery([template(1)]).search_part(template(1)),
    minutia.Verifier(),
    minutia.Pipeline(twist=minutia.Twist()),
    minutia.Pipeline().compare(image(1), image(2)),
    formats.read(formats.to_record(template(1).minutiae, size=(320, 400)))[0],
    SCORES,
    SCORES.rates(),
    SCORES.report(resamples=20),
    features.WedgeFilters(12),
    features.GaborExpansion(orientations=2),
    learn.Fisher.train([[0], [1], [3], [5]], [0, 0, 1, 1]),
    pictures.draw_minutiae(image(1)),
]
each_object = pytest.mark.parametrize("value", OBJECTS, ids=lambda value: type(value).__name__)


@each_object
def test_it_is_pickled_and_copied(value):
    for again in pickle.loads(pickle.dumps(value)), copy.deepcopy(value):
        assert (type(again), repr(again)) == (type(value), repr(value))
        assert pickle.dumps(again) == pickle.dumps(value) or again == value


@each_object
def test_its_repr_has_no_room_for_a_fingerprint(value):
    assert type(value).__name__ in repr(value)
    assert len(repr(value)) < 400
    assert len(re.findall(r"[\d.]+", repr(value))) < 15


def test_an_error_is_pickled_with_its_details():
    Path("faint.png").write_bytes(minutia.Image(image(1).pixels // 32 + 200).to_png())
    (error,) = minutia.extract_many(["faint.png"], return_errors=True)
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), again.path) == (type(error), str(error), Path("faint.png"))
    assert again.fault.advice == error.fault.advice != ""


def public_members():
    for name in _native.__all__:
        member = getattr(_native, name)
        if callable(member):
            yield member
        if inspect.isclass(member):
            yield from (getattr(member, name) for name in vars(member) if name[0] != "_")


def test_everything_has_a_docstring():
    assert [member for member in public_members() if not member.__doc__] == []


ODD = [None, -1, 0, 2**63, np.nan, "", b"", [], {}, {0: None}, [[np.inf] * 3], np.zeros((0, 0))]
ODD += [np.zeros((1,) * 20), np.zeros((2**40, 0)), BLANK[:1, :1], image(1), template(1)]
ODD += [template(1).minutiae, template(1).minutiae * [1e30, 1e30, 1e30, 1, 1]]


def calls():
    with minutia.Registry("odd.db", create=True) as registry:
        for name in _native.__all__:
            member = getattr(_native, name)
            if callable(member) and name != "run_command":
                yield member
        for value in [*OBJECTS, registry]:
            if type(value).__name__ in _native.__all__:
                members = (getattr(value, name) for name in dir(value) if name[0] != "_")
                yield from (m for m in members if callable(m) and m.__name__ != "close")


def test_no_odd_argument_panics(monkeypatch):
    monkeypatch.setattr("test_objects.OBJECTS", copy.deepcopy(OBJECTS))
    warnings.simplefilter("ignore")
    refusals = 0
    for call in calls():
        parameters = inspect.signature(call).parameters.values()
        count = sum(one.kind == one.POSITIONAL_OR_KEYWORD for one in parameters)
        for arguments in itertools.product(ODD, repeat=min(count, 2)):
            try:
                call(*arguments, *arguments[: max(count - 2, 0)])
            except (minutia.Error, TypeError, ValueError, OverflowError, MemoryError):
                refusals += 1
    assert refusals > 5000


@pytest.mark.parametrize(
    "draw",
    [
        lambda: pictures.draw_minutiae(image(1).pixels, template(1).minutiae),
        lambda: pictures.draw_fingers(image(1)),
        lambda: pictures.draw_fingers(BLANK),
        lambda: pictures.draw_comparison(image(1).to_png(), template(1, 1)),
        lambda: pictures.draw_verification(image(1), template(1).minutiae),
    ],
)
def test_a_drawing_shows_in_a_notebook(draw):
    picture = draw()
    assert PIL.Image.open(io.BytesIO(picture._repr_png_())).width >= 320
    picture.save("picture.svg")
    assert ElementTree.parse("picture.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    "plot",
    [
        lambda: pictures.plot_det({"mine": SCORES.rates()}),
        lambda: pictures.plot_roc({"mine": SCORES.rates()}),
        lambda: pictures.plot_distributions(SCORES),
        lambda: pictures.plot_wedge_response(
            features.WedgeFilters(), {"a": PATCHES[0, 4:28, 4:28]}
        ),
        lambda: pictures.plot_gabor_bases(features.GaborExpansion()),
        lambda: pictures.plot_gabor_reconstruction(features.GaborExpansion(), PATCHES[0]),
        lambda: evaluate.rist(named(), angles=[90]).plot,
        SCORES.rates,
    ],
)
def test_a_plot_shows_in_a_notebook(plot):
    assert ElementTree.fromstring(plot()._repr_svg_()).tag.endswith("svg")


def test_a_plot_is_not_saved_as_an_empty_png():
    with pytest.raises(errors.InvalidArgumentError):
        pictures.plot_distributions(SCORES).save("plot.png")
