import io
import pickle
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis.extra import numpy as arrays
from prints import BLANK, image

import minutia
from minutia import Image, errors

PIXELS = image(1).pixels
WIDE = PIXELS.astype(np.uint16) * 257


def unaligned(pixels):
    buffer = b"\0" + pixels.tobytes()
    return np.frombuffer(buffer, pixels.dtype, offset=1).reshape(pixels.shape)


def field_of_records(pixels):
    records = np.zeros(pixels.shape, [("flag", "u1"), ("grey", pixels.dtype)])
    records["grey"] = pixels
    return records["grey"]


ARRAYS = {
    "fortran": np.asfortranarray(PIXELS),
    "strided": np.repeat(np.repeat(PIXELS, 2, 0), 3, 1)[::2, ::3],
    "negative strides": PIXELS[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": np.frombuffer(PIXELS.tobytes(), np.uint8).reshape(PIXELS.shape),
    "16 bits": WIDE,
    "12 bits": PIXELS.astype(np.uint16) << 4,
    "byte-swapped": (PIXELS.astype(np.uint16) << 8).astype(">u2"),
    "unaligned": unaligned(WIDE),
    "a field of records": field_of_records(WIDE),
    "int64": PIXELS.astype(np.int64),
    "floats to 1": PIXELS / 255,
    "half floats": (PIXELS / 255).astype(np.float16),
    "floats to 255": PIXELS.astype(">f4"),
    "floats of 16 bits": WIDE.astype(float),
    "one channel": PIXELS[..., None],
    "broadcast rgb": np.broadcast_to(PIXELS[..., None], (*PIXELS.shape, 3)),
    "rgba": np.dstack([PIXELS] * 3 + [BLANK]),
    "rgba floats": np.dstack([PIXELS] * 3 + [BLANK]) / 255,
    "ink as alpha": np.dstack([0 * PIXELS, ~PIXELS]),
    "a view of rows": memoryview(PIXELS),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_any_array_gives_the_same_image(name):
    assert Image(ARRAYS[name]) == image(1)


def test_true_is_white():
    assert (Image(PIXELS > 127).pixels == 255 * (PIXELS > 127)).all()


@pytest.mark.parametrize(
    ("pixels", "cause"),
    [
        (PIXELS / 127.5 - 1, "black and white are not known"),
        (PIXELS / 100, "black and white are not known"),
        (PIXELS * 1.7, "black and white are not known"),
        (np.where(PIXELS > 99, np.nan, 0), "not a finite number"),
        (PIXELS.astype(np.int8), "outside 0 to 65535"),
        (PIXELS.astype(np.uint64) << 56, "outside 0 to 65535"),
        (np.stack([PIXELS] * 3), "last axis"),
        (PIXELS.ravel(), "shape"),
        (PIXELS[:0], "empty"),
        (PIXELS.astype(complex), "real numbers"),
        (PIXELS.astype(object), "real numbers"),
        (np.broadcast_to(0.5, (10**6, 10**6)), "limit"),
    ],
)
def test_an_ambiguous_array_is_refused_with_the_cause(pixels, cause):
    with pytest.raises(errors.InvalidArgumentError, match=cause):
        Image(pixels)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, max_dims=4)))
def test_any_array_gives_an_image_of_its_size_or_the_librarys_error(pixels):
    try:
        made = Image(pixels)
    except minutia.Error:
        return
    assert (made.height, made.width) == pixels.shape[:2]


def test_a_file_in_any_form_gives_the_same_image():
    png, path = image(1).to_png(), Path("print ✓.png")
    path.write_bytes(png)
    for source in path, str(path), png, bytearray(png), memoryview(png), io.BytesIO(png):
        assert Image(source) == image(1)


@pytest.mark.parametrize("mode", ["L", "LA", "P", "1", "RGB", "RGBA", "I;16"])
def test_a_pillow_image_gives_what_its_file_does(mode):
    made = (
        PIL.Image.fromarray(WIDE) if mode == "I;16" else PIL.Image.fromarray(PIXELS).convert(mode)
    )
    if mode == "P":
        made = made.remap_palette(list(range(255, -1, -1)))
    made.save("print.png", dpi=(569, 569))
    with PIL.Image.open("print.png") as opened:
        assert opened.mode == mode
        assert Image(opened) == Image("print.png")
        assert (Image(opened).dpi, Image(opened, dpi=300).dpi) == (569, 300)


@pytest.mark.parametrize("mode", ["I", "F", "CMYK", "YCbCr", "RGBX", "HSV", "PA"])
def test_pillows_other_modes_give_the_same_pixels(mode):
    assert Image(PIL.Image.fromarray(PIXELS).convert(mode)) == image(1)


@pytest.mark.parametrize("name", ["turned.png", "turned.tif"])
def test_a_pillow_image_is_turned_and_stretched_as_its_file_is(name):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.fromarray(PIXELS).save(name, dpi=(500, 400), exif=exif)
    with PIL.Image.open(name) as opened, pytest.warns(minutia.FileWarning, match="400x500 dpi"):
        made = Image(opened)
    with pytest.warns(minutia.FileWarning, match="400x500 dpi"):
        assert made == Image(name)


def test_a_transparent_colour_is_white():
    PIL.Image.fromarray(PIXELS).save("keyed.png", dpi=(500, 500), transparency=int(PIXELS.min()))
    with PIL.Image.open("keyed.png") as opened:
        assert Image(opened) == Image("keyed.png") != image(1)


def test_an_assumed_resolution_is_a_warning_at_the_callers_line():
    PIL.Image.fromarray(PIXELS).save("bare.png")
    with pytest.warns(minutia.FileWarning, match="bare.png.*500") as warned:
        assert Image("bare.png").dpi == 500
    assert warned[0].filename == __file__
    assert Image("bare.png", dpi=512).dpi == 512


def test_raw_pixels_need_their_size():
    assert Image(PIXELS.tobytes(), size=(320, 400), dpi=500) == image(1)
    with pytest.raises(errors.UnsupportedError):
        Image(PIXELS.tobytes())


def test_pixels_are_copies():
    pixels = PIXELS.copy()
    made = Image(pixels)
    pixels[:] = 0
    np.asarray(made)[:] = 0
    assert (made.pixels == PIXELS).all()


def test_what_is_known_of_the_sensor_is_kept():
    faint = PIXELS // 32 + 200
    with pytest.raises(minutia.BadCaptureError) as refusal:
        Image(faint).fingers()
    assert (refusal.value.fault, refusal.value.fault.advice[:5]) == ("too faint", "press")
    known = Image(faint, min_contrast=0.5, pin_dpi=True)
    assert pickle.loads(pickle.dumps(known)) == known != Image(faint)
    assert len(known.fingers()) == 1


def test_the_fingers_of_a_slap_come_from_left_to_right():
    slap = Image(np.hstack([image(1).pixels, image(2).pixels]))
    left, right = slap.fingers()
    assert left.bounds.x < 320 <= right.bounds.x + right.bounds.width / 2
    assert right.template.compare(minutia.Template.from_image(image(2, 1))).is_match(1e-4)
    with pytest.raises(minutia.BadCaptureError, match="more than one finger"):
        minutia.Template.from_image(slap)


def test_an_image_turns_crops_and_scales():
    assert (image(1).rotated(90).pixels == np.rot90(PIXELS)).all()
    assert (image(1).cropped(10, 20, 30, 40).pixels == PIXELS[20:60, 10:40]).all()
    assert image(1).rescaled(250).width == 160
    assert image(1).enhanced().pixels.shape == PIXELS.shape
