from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NoReturn, Self, TypeAlias, Unpack, final, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from minutia import results
from minutia._twist import Twist
from minutia.errors import Error
from minutia.typing import (
    AnyPath,
    Bytes,
    File,
    ImageLike,
    Minutiae,
    OpenOptions,
    Progress,
    Standard,
)

_Floats: TypeAlias = NDArray[np.float32]
_Print: TypeAlias = ImageLike | Template
_Impressions: TypeAlias = _Print | EnrolledFinger | Sequence[_Print | EnrolledFinger]
_Prints: TypeAlias = _Impressions | Mapping[int, _Impressions]

__all__ = [
    "VERSION",
    "Bayes",
    "Comparison",
    "DedupeRow",
    "EnrolledFinger",
    "ErrorRates",
    "Features",
    "Fisher",
    "GaborExpansion",
    "Gallery",
    "Image",
    "Key",
    "Mlp",
    "Pipeline",
    "Registry",
    "Scores",
    "ShortList",
    "Template",
    "Verifier",
    "WedgeFilters",
    "as_endings",
    "clusters",
    "convert",
    "discriminability",
    "draw_comparison",
    "draw_fingers",
    "draw_minutiae",
    "draw_verification",
    "extract_many",
    "models_id",
    "patches",
    "plot_det",
    "plot_distributions",
    "plot_gabor_bases",
    "plot_gabor_reconstruction",
    "plot_roc",
    "plot_wedge_response",
    "read",
    "read_fingers",
    "read_minutiae",
    "relative_phases",
    "rist",
    "rist_on_counts",
    "run_command",
    "score_for_rate",
    "score_matrix",
    "score_prints",
    "select",
    "synthetic_image",
    "synthetic_minutiae",
    "to_min",
    "to_record",
    "to_xyt",
]

VERSION: str

@final
class Image:
    def __new__(cls, source: ImageLike, **options: Unpack[OpenOptions]) -> Self: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def dpi(self) -> float: ...
    @property
    def pixels(self) -> NDArray[np.uint8]: ...
    def fingers(self) -> list[results.FoundFinger]: ...
    def compare(self, other: ImageLike, **options: Unpack[OpenOptions]) -> Comparison: ...
    def cropped(self, x: int, y: int, width: int, height: int) -> Image: ...
    def rotated(self, degrees: float) -> Image: ...
    def rescaled(self, dpi: float) -> Image: ...
    def enhanced(self) -> Image: ...
    def to_png(self) -> bytes: ...
    def _repr_png_(self) -> bytes: ...
    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]: ...
    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...
    def __eq__(self, other: object, /) -> bool: ...
    __hash__: ClassVar[None]  # type: ignore[assignment]

@final
class Template:
    @staticmethod
    def from_file(file: File, **options: Unpack[OpenOptions]) -> Template: ...
    @staticmethod
    def from_image(image: ImageLike, **options: Unpack[OpenOptions]) -> Template: ...
    @staticmethod
    def from_minutiae(
        minutiae: ArrayLike, *, image: ImageLike | None = None, dpi: float | None = None
    ) -> Template: ...
    @classmethod
    def from_bytes(cls, data: Bytes) -> Self: ...
    def to_bytes(self) -> bytes: ...
    def compare(self, other: Template) -> Comparison: ...
    def score(self, other: Template) -> float: ...
    @property
    def minutiae(self) -> Minutiae: ...
    @property
    def dpi(self) -> float: ...
    @property
    def quality(self) -> float: ...
    @property
    def has_texture(self) -> bool: ...
    def without_texture(self) -> Template: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Comparison:
    def __new__(
        cls,
        score: float,
        rotation: float,
        scale: float,
        shift: tuple[float, float],
        pairs: Iterable[tuple[int, int]],
        by_texture: bool,
    ) -> Self: ...
    @property
    def score(self) -> float: ...
    @property
    def rotation(self) -> float: ...
    @property
    def scale(self) -> float: ...
    @property
    def shift(self) -> tuple[float, float]: ...
    @property
    def pairs(self) -> NDArray[np.intp]: ...
    @property
    def by_texture(self) -> bool: ...
    def is_match(self, false_match_rate: float) -> bool: ...
    def __bool__(self) -> NoReturn: ...
    def __eq__(self, other: object, /) -> bool: ...
    __hash__: ClassVar[None]  # type: ignore[assignment]

def score_for_rate(false_match_rate: float) -> float: ...
@overload
def extract_many(
    sources: Iterable[_Print],
    *,
    return_errors: Literal[False] = False,
    threads: int = 1,
    progress: Progress | None = None,
    **options: Unpack[OpenOptions],
) -> list[Template]: ...
@overload
def extract_many(
    sources: Iterable[_Print],
    *,
    return_errors: bool,
    threads: int = 1,
    progress: Progress | None = None,
    **options: Unpack[OpenOptions],
) -> list[Template | Error]: ...
def score_matrix(
    probes: Iterable[Template],
    references: Iterable[Template] | None = None,
    *,
    threads: int = 1,
    progress: Progress | None = None,
) -> _Floats: ...

@final
class EnrolledFinger:
    def __new__(cls) -> Self: ...
    def add(self, touch: ImageLike, **options: Unpack[OpenOptions]) -> results.Addition: ...
    def compare(
        self, touch: ImageLike, *, learn: bool = False, **options: Unpack[OpenOptions]
    ) -> results.TouchComparison: ...
    @property
    def completeness(self) -> float: ...
    @property
    def touches(self) -> int: ...
    @classmethod
    def from_bytes(cls, data: Bytes) -> Self: ...
    def to_bytes(self) -> bytes: ...

@final
class Gallery:
    def __new__(
        cls, templates: Mapping[int, Template] | Iterable[Template] | None = None
    ) -> Self: ...
    @staticmethod
    def open(path: AnyPath) -> Gallery: ...
    def save(self, path: AnyPath) -> None: ...
    @classmethod
    def from_bytes(cls, data: Bytes) -> Self: ...
    def to_bytes(self) -> bytes: ...
    def add(self, id: int, template: Template) -> None: ...
    def replace(self, id: int, template: Template) -> None: ...
    def remove(self, id: int) -> None: ...
    def search(
        self,
        probe: Template,
        *,
        count: int | None = None,
        fpir: float | None = None,
        min_score: float | None = None,
        short_list: int | None = None,
        threads: int = 1,
    ) -> list[results.Hit]: ...
    def search_part(
        self,
        probe: Template,
        *,
        count: int | None = None,
        fpir: float | None = None,
        min_score: float | None = None,
        short_list: int | None = None,
        threads: int = 1,
    ) -> ShortList: ...
    def dedupe(
        self,
        *,
        fpir: float | None = None,
        min_score: float | None = None,
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[results.Pair[int]]: ...
    def __len__(self) -> int: ...
    def __contains__(self, id: object, /) -> bool: ...
    def __getitem__(self, id: int, /) -> Template: ...
    def __iter__(self) -> Iterator[int]: ...

@final
class ShortList:
    def merged(self, other: ShortList) -> ShortList: ...
    def hits(self) -> list[results.Hit]: ...
    @property
    def searched(self) -> int: ...
    @classmethod
    def from_bytes(cls, data: Bytes) -> Self: ...
    def to_bytes(self) -> bytes: ...

def clusters(pairs: Iterable[tuple[results.Id, results.Id, float]]) -> list[list[results.Id]]: ...

@final
class DedupeRow:
    def __new__(
        cls,
        block: Gallery,
        *,
        later: int,
        population: int,
        fpir: float | None,
        min_score: float | None,
        threads: int,
    ) -> Self: ...
    def after(self, block: Gallery, other: Gallery, *, threads: int) -> DedupeRow: ...
    @property
    def remaining(self) -> int: ...
    def pairs(self) -> list[results.Pair[int]]: ...
    @staticmethod
    def from_bytes(data: Bytes) -> DedupeRow: ...
    def to_bytes(self) -> bytes: ...

def models_id() -> str: ...

@final
class Key:
    def __new__(cls, data: Bytes) -> Self: ...
    @staticmethod
    def create(path: AnyPath) -> Key: ...
    @staticmethod
    def open(path: AnyPath) -> Key: ...

@final
class Registry:
    def __new__(cls, path: AnyPath, *, create: bool = False, key: Key | None = None) -> Self: ...
    @property
    def path(self) -> Path: ...
    def enrol(
        self,
        person: str,
        prints: _Prints,
        *,
        position: int = 0,
        allow_duplicates: bool = False,
        min_quality: float | None = None,
        fpir: float | None = None,
        **options: Unpack[OpenOptions],
    ) -> None: ...
    def enrol_many(
        self,
        people: Mapping[str, _Prints],
        *,
        allow_duplicates: bool = False,
        min_quality: float | None = None,
        fpir: float | None = None,
        threads: int = 1,
        progress: Progress | None = None,
        **options: Unpack[OpenOptions],
    ) -> dict[str, Error]: ...
    def check(
        self, person: str, prints: _Prints, *, position: int = 0, **options: Unpack[OpenOptions]
    ) -> results.PersonScore: ...
    def identify(
        self,
        prints: _Prints,
        *,
        position: int = 0,
        count: int | None = None,
        fpir: float | None = None,
        min_score: float | None = None,
        short_list: int | None = None,
        threads: int = 1,
        **options: Unpack[OpenOptions],
    ) -> list[results.PersonScore]: ...
    def remove(self, person: str) -> None: ...
    def dedupe(
        self,
        *,
        fpir: float | None = None,
        min_score: float | None = None,
        threads: int = 1,
        progress: Progress | None = None,
    ) -> list[results.Pair[str]]: ...
    def export(
        self, person: str, folder: AnyPath, *, to: Literal["templates"] | Standard = "templates"
    ) -> list[Path]: ...
    def change_key(self, key: Key | None) -> None: ...
    def load(self) -> None: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_exception: object) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[str]: ...
    def __contains__(self, person: str, /) -> bool: ...
    def __getitem__(self, person: str, /) -> list[results.StoredFinger]: ...

@final
class Verifier:
    def __new__(cls, model: Literal["conv", "wedge", "gabor", "fused"] = "conv") -> Self: ...
    @classmethod
    def from_bytes(cls, data: Bytes) -> Self: ...
    @property
    def threshold(self) -> float: ...
    @overload
    def verify(
        self,
        image: ImageLike,
        candidates: ArrayLike,
        *,
        threshold: float | None = None,
        keep_at_least: int | None = None,
        correct: bool = True,
        check_fit: bool = True,
        return_index: Literal[False] = False,
        **options: Unpack[OpenOptions],
    ) -> Minutiae: ...
    @overload
    def verify(
        self,
        image: ImageLike,
        candidates: ArrayLike,
        *,
        threshold: float | None = None,
        keep_at_least: int | None = None,
        correct: bool = True,
        check_fit: bool = True,
        return_index: Literal[True],
        **options: Unpack[OpenOptions],
    ) -> tuple[Minutiae, NDArray[np.intp]]: ...
    def probabilities(
        self, image: ImageLike, candidates: ArrayLike, **options: Unpack[OpenOptions]
    ) -> _Floats: ...

@final
class Pipeline:
    def __new__(
        cls,
        *,
        extractor: Callable[[Image], ArrayLike] | None = None,
        matcher: Callable[[Minutiae, Minutiae], float | tuple[float, float | None]] | None = None,
        verifier: Verifier | None = None,
        correct: bool = True,
        twist: Twist | None = None,
        minutiae_only: bool = False,
    ) -> Self: ...
    def extract(self, source: _Print, **options: Unpack[OpenOptions]) -> Features: ...
    def features_of(
        self, minutiae: ArrayLike, *, image: ImageLike | None = None, dpi: float | None = None
    ) -> Features: ...
    def compare(
        self, probe: Features | _Print, reference: Features | _Print
    ) -> results.TwistReport: ...
    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]: ...

@final
class Features:
    @property
    def minutiae(self) -> Minutiae: ...

def read(file: File, **options: Unpack[OpenOptions]) -> list[results.Entry]: ...
def read_minutiae(file: File, **options: Unpack[OpenOptions]) -> results.MinutiaList: ...
def read_fingers(source: _Print, **options: Unpack[OpenOptions]) -> list[results.FileFinger]: ...
def convert(
    file: File,
    to: Literal["xyt", "m1", "min"] | Standard,
    *,
    position: int | None = None,
    impression: int | None = None,
    rescale: bool = False,
    **options: Unpack[OpenOptions],
) -> list[bytes]: ...
def to_xyt(minutiae: ArrayLike, *, height: int | None = None, m1: bool = False) -> str: ...
def to_min(minutiae: ArrayLike, *, size: tuple[int, int]) -> str: ...
def to_record(
    minutiae: ArrayLike | Mapping[int, ArrayLike],
    *,
    size: tuple[int, int],
    dpi: float | None = None,
    standard: Standard = "iso",
) -> bytes: ...

@final
class ErrorRates:
    def __new__(cls, genuine: ArrayLike, impostor: ArrayLike) -> Self: ...
    @property
    def eer(self) -> float: ...
    @property
    def auc(self) -> float: ...
    def at_fmr(self, fmr: float) -> results.OperatingPoint: ...
    def at_threshold(self, threshold: float) -> results.OperatingPoint: ...
    def resolves(self, fmr: float) -> bool: ...
    def curve(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]: ...
    def _repr_svg_(self) -> str: ...

@final
class Scores:
    @staticmethod
    def open(path: AnyPath, *, distances: bool = False) -> Scores: ...
    def to_tsv(self) -> str: ...
    @property
    def names(self) -> list[str]: ...
    @property
    def pairs(self) -> dict[str, NDArray[Any]]: ...
    @property
    def failures(self) -> dict[str, str]: ...
    def rates(self) -> ErrorRates: ...
    def report(
        self, *, resamples: int | None = None, seed: int | None = None
    ) -> results.Report: ...
    def worst_pairs(self, count: int = 5) -> list[results.WorstPair]: ...
    def __eq__(self, other: object, /) -> bool: ...
    __hash__: ClassVar[None]  # type: ignore[assignment]

def score_prints(
    prints: AnyPath | Mapping[str, _Print],
    pipeline: Pipeline | None = None,
    *,
    fvc: bool = False,
    by_folder: bool = False,
    threads: int = 1,
    progress: Progress | None = None,
    **options: Unpack[OpenOptions],
) -> Scores: ...
def rist(
    prints: AnyPath | Mapping[str, ImageLike],
    pipeline: Pipeline | None = None,
    *,
    angles: ArrayLike | None = None,
    control: bool = True,
    by_folder: bool = False,
    threads: int = 1,
    progress: Progress | None = None,
    **options: Unpack[OpenOptions],
) -> results.Rist: ...
def rist_on_counts(
    prints: AnyPath | Mapping[str, ImageLike],
    count: Callable[[Image], int],
    *,
    by_folder: bool = False,
    **options: Unpack[OpenOptions],
) -> list[results.CountTest]: ...
def patches(
    image: ImageLike,
    minutiae: ArrayLike,
    *,
    side: int = 32,
    spacing: float = 1.25,
    enhanced: bool = False,
    **options: Unpack[OpenOptions],
) -> _Floats: ...
def as_endings(patches: ArrayLike, kinds: ArrayLike | None = None) -> _Floats: ...

@final
class WedgeFilters:
    def __new__(cls, order: int | None = None) -> Self: ...
    @property
    def order(self) -> int: ...
    def energies(self, patches: ArrayLike) -> _Floats: ...

@final
class GaborExpansion:
    def __new__(
        cls,
        *,
        scales: Iterable[tuple[int, float, float]] | None = None,
        orientations: int | None = None,
        spread: float | None = None,
        ridge: float | None = None,
    ) -> Self: ...
    @property
    def bases(self) -> _Floats: ...
    def coefficients(self, patches: ArrayLike) -> _Floats: ...
    def reconstruct(self, coefficients: ArrayLike) -> _Floats: ...
    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]: ...

def relative_phases(coefficients: ArrayLike) -> _Floats: ...
def discriminability(features: ArrayLike, labels: ArrayLike) -> _Floats: ...
def select(
    features: ArrayLike, labels: ArrayLike, *, above: float | None = None, best: int | None = None
) -> NDArray[np.intp]: ...

@final
class Bayes:
    @staticmethod
    def train(
        features: ArrayLike,
        labels: ArrayLike,
        *,
        prior: float | None = None,
        added_variance: float = 0.0,
    ) -> Bayes: ...
    @property
    def inputs(self) -> int: ...
    def log_odds(self, features: ArrayLike) -> _Floats: ...
    def probabilities(self, features: ArrayLike) -> _Floats: ...
    @classmethod
    def from_bytes(cls, data: Bytes) -> Self: ...
    def to_bytes(self) -> bytes: ...

@final
class Mlp:
    @staticmethod
    def train(
        features: ArrayLike,
        labels: ArrayLike,
        *,
        hidden: Iterable[int] | None = None,
        epochs: int | None = None,
        weight_decay: float | None = None,
        seed: int = 0,
    ) -> Mlp: ...
    @property
    def inputs(self) -> int: ...
    def log_odds(self, features: ArrayLike) -> _Floats: ...
    def probabilities(self, features: ArrayLike) -> _Floats: ...
    @classmethod
    def from_bytes(cls, data: Bytes) -> Self: ...
    def to_bytes(self) -> bytes: ...

@final
class Fisher:
    @staticmethod
    def train(features: ArrayLike, labels: ArrayLike) -> Fisher: ...
    @property
    def inputs(self) -> int: ...
    @property
    def direction(self) -> _Floats: ...
    @property
    def criterion(self) -> float: ...
    def project(self, features: ArrayLike) -> _Floats: ...
    @classmethod
    def from_bytes(cls, data: Bytes) -> Self: ...
    def to_bytes(self) -> bytes: ...

def draw_minutiae(
    image: ImageLike, minutiae: ArrayLike | None = None, **options: Unpack[OpenOptions]
) -> results.Picture: ...
def draw_fingers(source: ImageLike, **options: Unpack[OpenOptions]) -> results.Picture: ...
def draw_comparison(
    first: _Print, second: _Print, **options: Unpack[OpenOptions]
) -> results.Picture: ...
def draw_verification(
    image: ImageLike,
    candidates: ArrayLike,
    verifier: Verifier | None = None,
    **options: Unpack[OpenOptions],
) -> results.Picture: ...
def plot_det(systems: Mapping[str, ErrorRates]) -> results.Picture: ...
def plot_roc(systems: Mapping[str, ErrorRates]) -> results.Picture: ...
def plot_distributions(scores: Scores, name: str = "scores") -> results.Picture: ...
def plot_wedge_response(
    filters: WedgeFilters, patches: Mapping[str, ArrayLike]
) -> results.Picture: ...
def plot_gabor_bases(expansion: GaborExpansion) -> results.Picture: ...
def plot_gabor_reconstruction(expansion: GaborExpansion, patch: ArrayLike) -> results.Picture: ...
def synthetic_image(finger: int, impression: int = 0) -> Image: ...
def synthetic_minutiae(finger: int, impression: int = 0) -> Minutiae: ...
def run_command(words: Sequence[str]) -> int: ...
