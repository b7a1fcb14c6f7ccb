"""The published verifiers' features on arrays: wedge energies, Gabor coefficients and selection."""

from minutia._native import (
    GaborExpansion,
    WedgeFilters,
    as_endings,
    discriminability,
    patches,
    relative_phases,
    select,
)

__all__ = [
    "GaborExpansion",
    "WedgeFilters",
    "as_endings",
    "discriminability",
    "patches",
    "relative_phases",
    "select",
]
