"""The options of match-twist-match."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal


@dataclass(frozen=True)
class Twist:
    """Which pairs a `Pipeline` turns and matches again, for a matcher that accepts at `threshold`.

    A first score from `low` (0) to `high` (1.5 times the threshold) is twisted, if the minutiae
    give its rotation a `min_support` of 0.28. Rotations within `step_degrees` (10) share an
    extraction. Only the `"mean"` of the two scores keeps the matcher's false-match rate.
    """

    threshold: float = 40.0
    _: KW_ONLY
    low: float | None = None
    high: float | None = None
    min_support: float | None = None
    step_degrees: float | None = None
    combine: Literal["mean", "max", "last"] = "mean"
