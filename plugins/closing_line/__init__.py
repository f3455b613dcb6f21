"""A model of where the price will close."""

from .model import ClosingLine

__all__ = ["ClosingLine"]
