"""Fingerprint extraction, verification, matching and search.

    a = minutia.Template.from_file("a.png")
    b = minutia.Template.from_file("b.png")
    a.compare(b).is_match(1e-4)

`Registry` keeps people, `Gallery` searches many templates, and `EnrolledFinger` serves a small
sensor. `minutia.distributed`, which needs Dask, spreads a large collection over machines.
"""

from minutia import errors, evaluate, features, formats, learn, pictures, results, synthetic
from minutia._native import (
    VERSION,
    Comparison,
    EnrolledFinger,
    Features,
    Gallery,
    Image,
    Key,
    Pipeline,
    Registry,
    ShortList,
    Template,
    Verifier,
    clusters,
    extract_many,
    score_for_rate,
    score_matrix,
)
from minutia._twist import Twist
from minutia.errors import (
    BadCaptureError,
    DuplicateFingerError,
    EnrolmentError,
    Error,
    FileWarning,
)

__version__ = VERSION

__all__ = [
    "BadCaptureError",
    "Comparison",
    "DuplicateFingerError",
    "EnrolledFinger",
    "EnrolmentError",
    "Error",
    "Features",
    "FileWarning",
    "Gallery",
    "Image",
    "Key",
    "Pipeline",
    "Registry",
    "ShortList",
    "Template",
    "Twist",
    "Verifier",
    "clusters",
    "errors",
    "evaluate",
    "extract_many",
    "features",
    "formats",
    "learn",
    "pictures",
    "results",
    "score_for_rate",
    "score_matrix",
    "synthetic",
]
