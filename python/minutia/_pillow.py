"""Pillow's images as pixels that NumPy takes. Pillow is needed only by those who pass one."""

import sys

_PLAIN_MODES = {"1", "L", "LA", "RGB", "RGBA", "F", "I", "I;16", "I;16L", "I;16B", "I;16N"}
_ORIENTATION = 0x0112
_SWAPS_AXES = range(5, 9)


def unpack(image: object) -> tuple[object, tuple[float, float] | None]:
    """The pixels as a viewer shows them, and their stated resolution. An array stays as it is."""
    if "PIL.Image" not in sys.modules:
        return image, None
    from PIL import Image, ImageOps

    if not isinstance(image, Image.Image):
        return image, None
    orientation = image.getexif().get(_ORIENTATION)
    upright = ImageOps.exif_transpose(image)
    if upright.mode == "La":
        upright = upright.convert("LA")
    has_colour_key = upright.mode in {"L", "RGB"} and "transparency" in upright.info
    if has_colour_key or upright.mode not in _PLAIN_MODES:
        upright = upright.convert("RGBA" if upright.has_transparency_data else "RGB")
    match image.info.get("dpi"):
        case None:
            return upright, None
        case (across, down) if orientation in _SWAPS_AXES:
            return upright, (float(down), float(across))
        case (across, down):
            return upright, (float(across), float(down))
        case both:
            return upright, (float(both), float(both))
