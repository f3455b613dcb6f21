"""The fuzzy models as plugins."""

from abc import abstractmethod
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from simulator import Floats, Ints

from ..link import Link, OrderedLogit
from ..regressor import Regressor
from .consequents import RIDGES
from .drawing import curves
from .grammar import OTHERS, Rule, feature_name, parsed
from .inference import OutputSets, firing_strengths
from .options import FuzzyOptions
from .premises import Conjunctions
from .sentences import amount, condition, level, spoken, steepest
from .shapes import SHAPES
from .system import FixedRules, RuleSystem
from .written import written_conclusions, written_premises

MEANINGS = {"rules": "How many rules there are.", "epochs": "The rounds of tuning that the fuzzy sets have had."}


class NeverReversed(OrderedLogit):
    """A score that has pointed the wrong way counts for nothing, where the usual link would turn it round."""

    def fit(self, said: Floats, outcome: Ints) -> None:
        super().fit(said, outcome)
        if self.theta[0] < 0:
            super().fit(np.zeros(len(said)), outcome)
            self.theta[0] = 0


class FuzzyModel(FuzzyOptions, Regressor):
    rules: list[str] = Field(default=[], max_length=200, description="Your own rules in words, instead of a partition.")
    tune: bool = Field(default=False, description="Whether your own rules are tuned on the window, or kept as written.")
    disjunction: Literal["max", "probabilistic"] = Field(
        default="max", description="What OR does to two grades in your own rules: max(a, b), or a + b − ab."
    )

    @model_validator(mode="after")
    def _rules_can_be_read(self) -> Self:
        if not self.rules:
            return self
        if getattr(self, "totals", False):
            raise ValueError("`rules` describe the margin, and cannot forecast total goals. Leave out `totals`")
        if self.select:
            raise ValueError("`select` would take away features that the `rules` name. Leave it out")
        clauses = [clause for rule in self._written() for alternative in rule.alternatives for clause in alternative]
        if len(self.rules) == 1:
            raise ValueError("a single rule gives every match the same score. Add one for the opposite case")
        named = [feature_name(clause.input) for clause in clauses if clause.input not in OTHERS]
        if "features" not in self.model_fields_set and len(named) == len(clauses):
            self.features = list(dict.fromkeys(named))
        return self

    def _written(self) -> list[Rule]:
        written = []
        for number, sentence in enumerate(self.rules, 1):
            try:
                written.append(parsed(sentence, self.target))
            except ValueError as error:
                raise ValueError(f"rule {number}: {error}") from None
        return written

    @abstractmethod
    def _order(self) -> int: ...

    @abstractmethod
    def _conclusion(self, centre: Floats, coefficients: Floats) -> str:
        """A rule's THEN part."""

    def new_link(self) -> Link:
        return NeverReversed() if self.rules and not self.tune else OrderedLogit()

    def design(self, x: Floats, y: Floats) -> None:
        self.varying = np.flatnonzero(np.ptp(x, axis=0))
        self.system: RuleSystem | FixedRules
        if not self.rules:
            self.system = RuleSystem(x, y, self, self._order())
            return
        written = self._written()
        start = written_premises(written, self.names, self, self.disjunction), written_conclusions(written, y)
        self.system = RuleSystem(x, y, self, self._order(), *start) if self.tune else FixedRules(*start)

    def solve(self, x: Floats, y: Floats) -> None:
        self.system.solve(x, y)

    def resolve(self, x: Floats, y: Floats, new: int) -> None:
        self.system.resolve(x, y, new)

    def explain(self) -> dict[str, Any]:
        if not hasattr(self, "system"):  # too few matches have had a target
            return {}
        system, rules = self.system, self._sentences()
        facts = {"rules": rules, "sets": curves(system.premises, self.names, self.varying.tolist())}
        if isinstance(system, FixedRules):
            return facts | {"settings": {"rules": len(rules)}, "meanings": {"rules": MEANINGS["rules"]}}
        searched: dict[str, Any] = {} if self.ridge else {"ridge": [float(f"{ridge:.2g}") for ridge in RIDGES]}
        if self.epochs:
            searched["epochs"] = list(range(self.epochs + 1))
        settings = {"rules": len(rules), "ridge": system.ridge, "epochs": system.epochs}
        return facts | {"settings": settings, "searched": searched, "meanings": MEANINGS}

    def _sentences(self) -> list[str]:
        premises, names = self.system.premises, [self.names[j] for j in self.varying]
        if isinstance(premises, Conjunctions):
            conditions = [(condition(names, centre[self.varying]), centre) for centre in premises.centres]
        elif self.tune:
            conditions = [(f"IF {rule.premise}", np.zeros(len(self.names))) for rule in self._written()]
        else:
            return self.rules
        return [
            f"{words} THEN {self._conclusion(centre, coefficients)}"
            for (words, centre), coefficients in zip(conditions, self.system.coefficients, strict=True)
        ]


class Tsk(FuzzyModel):
    """Fuzzy IF-THEN rules that end in a number, each counting as far as it fits the match (Takagi-Sugeno-Kang)."""

    cacheable = True

    order: Literal[0, 1] = Field(default=1, description="Rules end in a constant (0) or a linear function (1).")

    def _order(self) -> int:
        return self.order

    def scores(self, x: Floats) -> Floats:
        return self.system.predict(x)

    def _conclusion(self, centre: Floats, coefficients: Floats) -> str:
        slopes = coefficients[1:]
        return amount(coefficients[0] + slopes @ centre[: len(slopes)], self.target) + steepest(self.names, slopes)


class Mamdani(FuzzyModel):
    """Fuzzy IF-THEN rules that end in a fuzzy set; the score is the centre of the area that they cover (Mamdani)."""

    cacheable = True

    conjunction: Literal["product", "min"] = Field(default="min", description="What AND does to two grades.")
    strength: Literal["firing", "share"] = Field(
        default="firing", description="A rule's strength: its firing strength, or its share of all the rules'."
    )
    implication: Literal["min", "product"] = Field(
        default="min", description="Whether a rule's strength clips its output set or scales it."
    )
    spread: float = Field(
        default=0.1, ge=0.01, le=1, description="The output sets' σ, as a share of the range of their centres."
    )

    def _order(self) -> int:
        return 0  # the constants become the centres of the output sets

    def solve(self, x: Floats, y: Floats) -> None:
        super().solve(x, y)
        # Conclusions are worded against the spread of forecasts. Against that of results, all would be "medium".
        fitted = self.system.predict(x)
        self.usual, self.deviation = float(fitted.mean()), float(fitted.std()) or 1.0

    def scores(self, x: Floats) -> Floats:
        outputs = OutputSets(SHAPES[self.membership], self.system.coefficients[:, 0], self.spread)
        premises = self.system.premises
        strengths = premises.weights(x.T) if self.strength == "share" else firing_strengths(premises.log_firing(x.T))
        return outputs.centre_of_area(strengths, self.implication)

    def _conclusion(self, centre: Floats, coefficients: Floats) -> str:
        word = level((coefficients[0] - self.usual) / self.deviation)
        return f"{spoken(self.target)} is {word} (about {amount(coefficients[0], self.target)})"
