"""Drawings of prints, and plots. Each shows in a notebook, and can be saved."""

from minutia._native import (
    draw_comparison,
    draw_fingers,
    draw_minutiae,
    draw_verification,
    plot_det,
    plot_distributions,
    plot_gabor_bases,
    plot_gabor_reconstruction,
    plot_roc,
    plot_wedge_response,
)

__all__ = [
    "draw_comparison",
    "draw_fingers",
    "draw_minutiae",
    "draw_verification",
    "plot_det",
    "plot_distributions",
    "plot_gabor_bases",
    "plot_gabor_reconstruction",
    "plot_roc",
    "plot_wedge_response",
]
