"""The options that the fuzzy models and the estimator share."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class FuzzyOptions(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)

    partition: Literal["subtractive", "grid"] = Field(
        default="subtractive", description="A rule per cluster of matches, or per combination of sets."
    )
    membership: Literal["gaussian", "bell", "triangular"] = Field(
        default="gaussian", description="The shape of the fuzzy sets."
    )
    conjunction: Literal["product", "min"] = Field(default="product", description="What AND does to two grades.")
    radius: float | None = Field(
        default=None, ge=0.01, le=100, description="Subtractive: cluster radius in the unit cube; null suits the data."
    )
    squash: float = Field(
        default=1.5, ge=1, le=10, description="Subtractive: how many radii around it a centre discourages others."
    )
    sets: int = Field(default=2, ge=2, le=100, description="Grid: fuzzy sets per input.")
    ridge: float | None = Field(
        default=None, ge=1e-6, le=1e9, description="Pulls the rules' outputs together; null chooses it each season."
    )
    epochs: int = Field(default=20, ge=0, description="Most epochs of hybrid learning; 0 keeps the first sets.")
    error_goal: float = Field(
        default=0, ge=0, description="Stop learning once the training rows' root mean square error is this low."
    )
    step: float = Field(default=0.1, gt=0, le=1, description="Length of the first step of hybrid learning.")
    validation: float = Field(
        default=0.2, ge=0, le=0.5, description="The latest share of the window, held out to stop learning early."
    )
    patience: int = Field(default=5, ge=1, description="Stop after this many epochs without a lower held-out error.")
