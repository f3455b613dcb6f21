"""The rule base that a user has written: premises with AND, OR and NOT over five named sets an input."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simulator import Bools, Floats, Ints, SimulatorError

from .grammar import OTHERS, Rule, feature_name
from .options import FuzzyOptions
from .premises import AND, Premises
from .sentences import LEVELS
from .shapes import FLOOR, HALF_WIDTH, SHAPES

DEVIATIONS = np.arange(len(LEVELS)) - 2.0  # from the mean, at the centre of each word's set


@dataclass(frozen=True)
class WrittenPremises(Premises):
    """Clauses in a row, which AND joins into alternatives, which OR joins into rules."""

    disjunction: str
    inputs: Ints  # [clause]
    levels: Ints  # [clause]
    negated: Bools  # [clause]
    alternative_of: Ints  # [clause]
    rule_of: Ints  # [alternative]

    def _arguments(self, values: Floats, j: int) -> tuple[Floats, Floats]:
        """The outermost words used on an input hold fully beyond their centres: 'high' covers what is higher."""
        offset, widths = super()._arguments(values, j)
        used = self.levels[self.inputs == j]
        if len(used) and DEVIATIONS[lowest := used.min()] < 0:
            offset[lowest] = np.maximum(offset[lowest], 0)
        if len(used) and DEVIATIONS[highest := used.max()] > 0:
            offset[highest] = np.minimum(offset[highest], 0)
        return offset, widths

    def log_firing(self, x: Floats) -> Floats:
        return self._stages(x)[-1]

    def gradient(self, x: Floats, pull: Floats) -> Floats:
        """By the chain rule, back through OR, AND and NOT."""
        clauses, alternatives, rules = self._stages(x)
        if self.disjunction == "max":
            pull = pull[self.rule_of] * _first_equal(alternatives, rules, self.rule_of)
        else:
            missed = _log_complement(alternatives)
            others_missed = _reduced(np.add, missed, self.rule_of)[self.rule_of] - missed
            pull = pull[self.rule_of] * np.exp(alternatives + others_missed - rules[self.rule_of])
        pull = pull[self.alternative_of]
        if self.conjunction == "min":
            pull *= _first_equal(clauses, alternatives, self.alternative_of)
        negations = clauses[self.negated]
        pull[self.negated] *= -np.expm1(-negations) * (negations > np.log(2 * FLOOR))  # −μ / (1 − μ)
        on_sets = np.zeros((len(x), len(LEVELS), x.shape[1]))
        np.add.at(on_sets, (self.inputs, self.levels), pull)
        return np.stack([self._gradient_of_grades(x[j], j, on_sets[j]) for j in range(len(x))], axis=2)

    def _stages(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """ln of the truth of each clause, alternative and rule."""
        clauses = np.stack([self.log_grades(x[j], j) for j in range(len(x))])[self.inputs, self.levels]
        clauses[self.negated] = np.log(np.maximum(-np.expm1(clauses[self.negated]), FLOOR))
        alternatives = _reduced(AND[self.conjunction], clauses, self.alternative_of)
        rules = _reduced(np.maximum, alternatives, self.rule_of)
        if self.disjunction == "probabilistic":  # 1 − Π(1 − s), which is never below the maximum but may underflow
            with np.errstate(divide="ignore"):
                either = np.log(-np.expm1(_reduced(np.add, _log_complement(alternatives), self.rule_of)))
            rules = np.maximum(rules, either)
        return clauses, alternatives, rules


def written_premises(rules: Sequence[Rule], names: Sequence[str], options: FuzzyOptions, disjunction: str) -> Premises:
    """Over standardised inputs, with sets that cross at one half."""
    alternatives = [(number, clauses) for number, rule in enumerate(rules) for clauses in rule.alternatives]
    table = []
    for number, (_, clauses) in enumerate(alternatives):
        named = {clause.input: _position(clause.input, names) for clause in clauses if clause.input not in OTHERS}
        others = [j for j in range(len(names)) if j not in named.values()]
        for clause in clauses:
            inputs = others if clause.input in OTHERS else [named[clause.input]]
            table += [(j, clause.level, clause.negated, number) for j in inputs]
    inputs_of, levels, negated, alternative_of = np.array(table).T
    shape, rule_of = SHAPES[options.membership], np.array([number for number, _ in alternatives])
    sets = shape.around(np.tile(DEVIATIONS[:, None], len(names)), 0.5 / HALF_WIDTH)
    return WrittenPremises(
        shape, sets, options.conjunction, disjunction, inputs_of, levels, negated == 1, alternative_of, rule_of
    )


def written_conclusions(rules: Sequence[Rule], y: Floats) -> Floats:
    """A word stands for so many of the target's standard deviations from its mean."""
    return np.array(
        [y.mean() + y.std() * DEVIATIONS[each.level] if each.amount is None else each.amount for each in rules]
    )


def _position(words: str, names: Sequence[str]) -> int:
    for j, name in enumerate(names):
        if name in (words, feature_name(words)) or name.lower() == feature_name(words).lower():
            return j
    raise SimulatorError(
        f"a rule names '{words}', which is not one of the model's features ({', '.join(names[:12])}). "
        "Name a single feature, and add it to `features` if the model lists them."
    )


def _reduced(join: np.ufunc, values: Floats, group: Ints) -> Floats:
    return np.asarray(join.reduceat(values, group.searchsorted(np.arange(group[-1] + 1))))


def _first_equal(values: Floats, joined: Floats, group: Ints) -> Bools:
    """Which member of each group gave its minimum or maximum. Of equals, only the first counts."""
    places = np.arange(len(values))[:, None]
    first = _reduced(np.minimum, np.where(values == joined[group], places, len(values)), group)
    return np.asarray(places == first[group])


def _log_complement(log_truth: Floats) -> Floats:
    return np.log1p(-np.minimum(np.exp(log_truth), 1 - 1e-12))
