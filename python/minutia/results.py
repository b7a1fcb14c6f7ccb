"""The plain values that calls give. They can be pickled, and their `repr` shows no fingerprint."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, NoReturn, Self, TypeVar

from minutia._native import EnrolledFinger, Image, Template, score_for_rate
from minutia.errors import InvalidArgumentError

if TYPE_CHECKING:
    from minutia.typing import Minutiae

Id = TypeVar("Id", int, str)


class Fault(str):
    """What is wrong with a capture, such as `"too faint"`. `advice` is for the operator."""

    advice: str

    def __new__(cls, description: str, advice: str = "") -> Self:
        fault = super().__new__(cls, description)
        fault.advice = advice
        return fault


class Bounds(NamedTuple):
    """Whole pixels of an image."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class FoundFinger:
    """One finger of an image, with the worst fault first. With too few minutiae, no `template`."""

    bounds: Bounds
    quality: float
    faults: list[Fault]
    template: Template | None


@dataclass(frozen=True)
class FileFinger:
    """One finger of a file. Its `position` is 0 unless the file states it."""

    template: Template
    position: int
    faults: list[Fault]


@dataclass(frozen=True, eq=False)
class MinutiaList:
    """Minutiae without their image, whose width and height are `size`, if that is known."""

    minutiae: Minutiae = field(repr=False)
    size: tuple[int, int] | None
    dpi: float


@dataclass(frozen=True)
class Entry:
    """A print as a file holds it, with the file's codes for its finger and its impression."""

    print: Image | MinutiaList | Template
    position: int
    impression: int


class Scored:
    """A score, which is -10 log10 of the rate at which strangers reach it: 40 is 1 in 10,000."""

    score: float

    def is_match(self, false_match_rate: float) -> bool:
        """Whether it is a match, if strangers may pass at `false_match_rate`, such as 1e-4."""
        return self.score >= score_for_rate(false_match_rate)

    def __bool__(self) -> NoReturn:
        # Otherwise `if registry.check(...)` would let everybody in.
        raise TypeError("a score is not a decision; call is_match(false_match_rate)")


@dataclass(frozen=True)
class PersonScore(Scored):
    """How well a probe matches a person."""

    person: str
    score: float


@dataclass(frozen=True)
class TouchComparison(Scored):
    """How well a touch matches a finger. `overlap` is its share that lies on enrolled skin."""

    score: float
    overlap: float
    is_learnt: bool


@dataclass(frozen=True)
class Addition:
    """What a touch added to a finger. If it `is_too_alike`, ask the user to move the finger."""

    new_share: float
    is_too_alike: bool
    is_stitched: bool
    completeness: float


@dataclass(frozen=True)
class StoredFinger:
    """One finger of a person in a registry: its impressions, or else its touches."""

    position: int
    templates: list[Template]
    touches: EnrolledFinger | None


class Hit(NamedTuple):
    """A template that a search found."""

    id: int
    score: float


class Pair(NamedTuple, Generic[Id]):
    """Two templates or people that match, the lower id first."""

    first: Id
    second: Id
    score: float


@dataclass(frozen=True)
class TwistReport:
    """What a `Pipeline` made of a pair, on its matcher's scale. Decide by `score`.

    `first` and `second` are the matcher's scores before and after the twist. `support` is how well
    the minutiae bear out the `rotation`, in degrees. `extractions` counts those that this call ran.
    """

    score: float
    first: float
    second: float | None
    rotation: float | None
    support: float
    extractions: int
    outcome: Literal[
        "twisted", "below band", "above band", "no image", "no alignment", "nothing extracted"
    ]

    def __bool__(self) -> NoReturn:
        raise TypeError("a report is not a decision; compare its score with your threshold")


@dataclass(frozen=True)
class Picture:
    """A drawing, which a notebook shows. A plot has no `png`."""

    svg: str = field(repr=False)
    png: bytes | None = field(default=None, repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.svg` or a `.png` file, by the extension of `path`."""
        file = Path(path)
        content = {".svg": self.svg.encode(), ".png": self.png}.get(file.suffix.lower())
        if content is None:
            raise InvalidArgumentError(f"{file}: a picture is saved as .svg, or a print's as .png")
        file.write_bytes(content)

    def _repr_svg_(self) -> str | None:
        return None if self.png else self.svg

    def _repr_png_(self) -> bytes | None:
        return self.png


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


class OperatingPoint(NamedTuple):
    """The error rates when scores of `threshold` or more match."""

    threshold: float
    fmr: float
    fnmr: float


@dataclass(frozen=True)
class Tabled:
    """A result that prints as its `table`."""

    table: str = field(repr=False)

    def __str__(self) -> str:
        return self.table

    def _repr_markdown_(self) -> str:
        return f"```text\n{self.table}\n```"


@dataclass(frozen=True)
class Report(Tabled):
    """Error rates as shares, from so many `genuine` and `impostor` pairs.

    `fmr100` is the FNMR at an FMR of 1 in 100, and so on; it is `None` with too few impostors.
    """

    genuine: int
    impostor: int
    eer: Estimate
    fmr100: Estimate | None
    fmr1000: Estimate | None
    fmr10000: Estimate | None
    zero_fmr: Estimate


@dataclass(frozen=True)
class WorstPair:
    """A genuine pair that scores low, or an impostor that scores high. Its names may be wrong."""

    names: tuple[str, str]
    genuine: bool
    score: float
    doubt: str | None


@dataclass(frozen=True)
class TurnTest:
    """Whether a turn changes a figure, whose means are `upright` and `turned`.

    `verdict` is that on invariance, by `log10_p`: the test on each finger's mean, after Holm's
    correction. `log10_p_pairs` is the paper's test, and `effect` is Cohen's d.
    """

    verdict: Literal["rejected", "not rejected", "too few fingers"]
    upright: float
    turned: float
    percent_change: Estimate
    effect: Estimate
    log10_p: float
    log10_p_pairs: float


@dataclass(frozen=True)
class CountTest:
    """How the number of features changes with a turn. `changed` is the share of images."""

    degrees: float
    signed: TurnTest
    log10_p_absolute: float
    changed: float


@dataclass(frozen=True)
class Turned:
    """The results at one angle. If only `scores` rejects, and not `control`, blame the extractor.

    `returned` is the share of the minutiae that come back within 12 px and 30 degrees, and
    `returned_exactly` within 1 px and 2 degrees.
    """

    degrees: float
    scores: TurnTest
    control: TurnTest | None
    counts: CountTest
    returned: float
    returned_exactly: float
    failures: dict[str, str]


@dataclass(frozen=True)
class Rist(Tabled):
    """What turning the probes does to a system. It `rejects` invariance if any angle does."""

    rejects: bool
    turns: list[Turned]
    failures: dict[str, str]
    plot: Picture
