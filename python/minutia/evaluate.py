"""Error rates and the rotation test, for the built-in system or for yours."""

from minutia._native import ErrorRates, Scores, rist, rist_on_counts, score_prints

__all__ = ["ErrorRates", "Scores", "rist", "rist_on_counts", "score_prints"]
