import numpy as np
import pytest
from prints import image, template

import minutia
from minutia import errors, formats

SIZE = (320, 400)
MINUTIAE = template(1).minutiae


def assert_near(found, degrees):
    assert np.abs(found[:, :2] - MINUTIAE[:, :2]).max() <= 0.5
    assert np.abs((found[:, 2] - MINUTIAE[:, 2] + 180) % 360 - 180).max() <= degrees


def test_text_comes_back_within_its_rounding():
    xyt, m1 = formats.to_xyt(MINUTIAE, height=400), formats.to_xyt(MINUTIAE, m1=True)
    assert_near(formats.read_minutiae(xyt.encode(), size=SIZE).minutiae, 0.5)
    assert_near(formats.read_minutiae(m1.encode(), xyt="m1").minutiae, 2)
    listed = formats.read_minutiae(formats.to_min(MINUTIAE, size=SIZE).encode())
    assert_near(listed.minutiae, 5.625)
    assert listed.size == SIZE
    with pytest.raises(errors.InvalidArgumentError, match="-m1"):
        formats.read_minutiae(m1.encode())
    with pytest.raises(errors.InvalidArgumentError, match="height"):
        formats.to_xyt(MINUTIAE)


@pytest.mark.parametrize("standard", ["iso", "iso2011", "ansi", "ansi2009"])
def test_a_record_holds_fingers_by_position(standard):
    fingers = {2: MINUTIAE, 7: template(2).minutiae}
    record = formats.to_record(fingers, size=SIZE, standard=standard)
    first, second = formats.read(record)
    assert (first.position, second.position, first.print.size) == (2, 7, SIZE)
    assert_near(first.print.minutiae, 1)
    assert (first.print.minutiae[:, 4] == MINUTIAE[:, 4]).all()
    assert formats.read_fingers(record)[1].template.compare(template(2, 1)).is_match(1e-4)
    with pytest.warns(minutia.FileWarning, match="first"):
        minutia.Template.from_file(record)


def test_what_a_record_has_no_room_for_is_a_warning():
    with pytest.warns(minutia.FileWarning, match="45"):
        formats.to_record(np.random.default_rng(0).uniform(0, 300, (300, 3)), size=SIZE)


def test_an_image_is_converted():
    (record,) = formats.convert(image(1).to_png(), "ansi", position=3)
    (entry,) = formats.read(record)
    assert entry.position == 3
    assert_near(entry.print.minutiae, 1)
    assert formats.read(image(1).to_png())[0].print == image(1)
    with pytest.raises(errors.InvalidArgumentError, match="iso2011"):
        formats.convert(record, "pdf")
