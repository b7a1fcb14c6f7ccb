"""Generated prints for the tests."""

from functools import cache

import numpy as np

from minutia import Template
from minutia.synthetic import synthetic_image

image = cache(synthetic_image)
BLANK = np.full((400, 320), 255, np.uint8)


@cache
def template(finger, impression=0):
    return Template.from_image(image(finger, impression))


def stranger(seed):
    """A template of random minutiae, which is quick to make."""
    minutiae = np.random.default_rng(seed).uniform(0, 360, (30, 3))
    return Template.from_minutiae(minutiae)


def touch(impression, x, y, finger=2000):
    return image(finger, impression).cropped(x, y, 112, 112)


def touches():
    return [touch(0, x, y) for x in (70, 130) for y in (110, 170)]


def named(fingers=4, impressions=2):
    return {f"{f}_{i}": image(f, i) for f in range(fingers) for i in range(impressions)}


def save(folder, images):
    folder.mkdir(exist_ok=True)
    for name, one in images.items():
        (folder / f"{name}.png").write_bytes(one.to_png())
    return [folder / f"{name}.png" for name in images]
