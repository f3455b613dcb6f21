"""The kind of model whose forecasts were made elsewhere."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray
from pydantic import Field

from ..core.matches import Fixtures
from .forecasters import Forecaster


class ForecastTable(Forecaster):
    """A list of forecasts. The engine finds each row's match, so that the plugin never sees the matches to come."""

    aliases: dict[str, str] = Field(
        default={}, description="The data's name for a team that the schedules do not identify."
    )

    @abstractmethod
    def table(self) -> Mapping[str, NDArray[Any]]:
        """The columns date, home, away, probabilities [row, outcome], file and line, and perhaps league."""

    def predict(self, fixtures: Fixtures) -> list[None]:
        """Not called by the engine."""
        return [None] * len(fixtures)
