"""Generated prints, which are nobody's, for tests and examples."""

from minutia._native import synthetic_image, synthetic_minutiae

__all__ = ["synthetic_image", "synthetic_minutiae"]
