from pathlib import Path

import numpy as np
import pytest
from prints import BLANK, image, template

import minutia
from minutia import Template, errors
from minutia.synthetic import synthetic_minutiae


def test_owners_match_and_strangers_do_not():
    owner, stranger = template(1).compare(template(1, 1)), template(1).compare(template(2))
    assert owner.is_match(1e-4)
    assert not stranger.is_match(1e-4)
    assert owner.score == template(1).score(template(1, 1)) == template(1, 1).score(template(1))
    assert not owner.is_match(40), "a threshold in place of a rate matches nothing"


def test_a_comparison_is_not_taken_for_a_decision():
    with pytest.raises(TypeError, match="is_match"):
        bool(template(1).compare(template(2)))


def test_the_motion_brings_paired_minutiae_together():
    turned = Template.from_image(image(1).rotated(90))
    comparison = template(1).compare(turned)
    assert comparison.rotation == pytest.approx(90, abs=1)
    first, second = comparison.pairs.T
    x, y = template(1).minutiae[first, :2].T
    moved = np.column_stack([y, -x]) * comparison.scale + comparison.shift
    assert len(moved) > 10
    assert np.abs(moved - turned.minutiae[second, :2]).max() < 3


def test_minutiae_go_out_and_in_unchanged():
    for finger in range(4):
        bare = Template.from_minutiae(template(finger).minutiae)
        assert (bare.minutiae == template(finger).minutiae).all()
        assert bare.score(template(finger, 1)) == template(finger).without_texture().score(
            template(finger, 1)
        )


def test_minutiae_come_in_any_layout():
    whole = synthetic_minutiae(1)[:, :3].round() % [999, 999, 360]
    expected = Template.from_minutiae(whole)
    assert (expected.minutiae[:, :3] == whole).all()
    for given in whole.tolist(), whole.astype(">i2"), np.asfortranarray(whole):
        assert Template.from_minutiae(given) == expected


def test_an_image_gives_minutiae_their_texture():
    described = Template.from_minutiae(synthetic_minutiae(1), image=image(1))
    assert described.compare(template(1, 1)).by_texture
    assert not described.without_texture().compare(template(1, 1)).by_texture
    assert Template.from_minutiae(synthetic_minutiae(1), dpi=569).dpi == 569


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m * [1, 1, np.pi / 180, 1, 1], "radians"),
        (lambda m: m * [1, 1, 1, 100, 1], "outside 0 to 1"),
        (lambda m: m * [1, 1, 1, 1, 7], "kind"),
        (lambda m: m * [np.nan, 1, 1, 1, 1], "finite"),
        (lambda m: m.T, "shape"),
        (lambda m: m[:2], "too few"),
        (lambda m: np.broadcast_to(m[0], (10**12, 5)), "limit"),
    ],
)
def test_wrong_minutiae_are_refused_with_the_cause(change, cause):
    with pytest.raises(minutia.Error, match=cause):
        Template.from_minutiae(change(synthetic_minutiae(1)))


def test_a_stored_template_is_a_file_like_any_other():
    Path("stored").write_bytes(template(1).to_bytes())
    assert Template.from_file("stored") == Template.from_file(image(1).to_png()) == template(1)
    assert len({template(1), Template.from_bytes(bytearray(template(1).to_bytes()))}) == 1


def test_errors_are_the_librarys_and_pythons():
    with pytest.raises(FileNotFoundError, match=r"nowhere\.png") as missing:
        Template.from_file("nowhere.png")
    assert isinstance(missing.value, minutia.Error)
    assert (missing.value.path, missing.value.errno) == (Path("nowhere.png"), 2)
    with pytest.raises(errors.NoFingerError):
        Template.from_image(BLANK)
    with pytest.raises(errors.MalformedError):
        Template.from_bytes(template(1).to_bytes()[:-1])
    with pytest.raises(TypeError, match="'dip'"):
        Template.from_image(image(1), dip=500)
    with pytest.raises(TypeError, match="not NoneType"):
        Template.from_image(None)
