import pytest
from prints import BLANK, image, template, touch, touches

import minutia


@pytest.fixture
def finger():
    finger = minutia.EnrolledFinger()
    for one in touches():
        finger.add(one.pixels)
    return finger


def test_a_stored_finger_takes_its_owner_alone(finger):
    stored = minutia.EnrolledFinger.from_bytes(finger.to_bytes())
    assert stored.compare(touch(1, 104, 144)).is_match(2e-5)
    assert not stored.compare(touch(1, 104, 144, finger=7)).is_match(2e-5)


def test_enrolment_says_what_a_touch_added(finger):
    with pytest.raises(minutia.BadCaptureError):
        finger.add(BLANK[:96, :96])
    assert finger.touches == 4
    added = finger.add(touches()[0])
    assert added.is_too_alike
    assert added.completeness == finger.completeness > 0.5


def test_it_learns_only_when_asked(finger):
    probe = touch(0, 100, 200)
    assert (finger.compare(probe).is_learnt, finger.touches) == (False, 4)
    assert (finger.compare(probe, learn=True).is_learnt, finger.touches) == (True, 5)


def test_a_small_image_is_compared_by_its_ridges():
    small = image(2000, 1).cropped(120, 160, 80, 80)
    assert small.compare(image(2000)).is_match(1e-4)
    assert not small.compare(image(7).pixels).is_match(1e-4)
    assert image(1).compare(image(1, 1).to_png()) == template(1).compare(template(1, 1))
    with pytest.raises(minutia.BadCaptureError):
        small.compare(BLANK)
