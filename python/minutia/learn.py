"""The published verifiers' classifiers, on arrays with a row for each sample."""

from minutia._native import Bayes, Fisher, Mlp

__all__ = ["Bayes", "Fisher", "Mlp"]
