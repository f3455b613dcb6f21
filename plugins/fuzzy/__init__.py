"""Fuzzy rule systems. The scikit-learn estimator is in `estimator`, so that a replay need not import scikit-learn."""

from .models import Mamdani, Tsk

__all__ = ["Mamdani", "Tsk"]
