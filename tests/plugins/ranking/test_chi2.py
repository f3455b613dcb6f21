from collections import Counter, defaultdict
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import chi2

from simulator_plugins.ranking.chi2 import LEVELS, chi2_cuts, inconsistency
from simulator_plugins.ranking.chimerge import cut_strengths
from simulator_plugins.ranking.counts import Tally


def pearson(*rows):
    """In exact fractions, so that ties are ties."""
    total = sum(map(sum, rows))
    cells = [(row[k], Fraction(sum(row) * sum(r[k] for r in rows), total)) for row in rows for k in range(len(row))]
    return sum((seen - expected) ** 2 / expected for seen, expected in cells if expected)


def merged_one_by_one(counts, threshold):
    rows, cuts = counts.tolist(), list(range(1, len(counts)))
    while cuts:
        lowest, i = min((pearson(*pair), i) for i, pair in enumerate(pairwise(rows)))
        if lowest >= threshold:
            break
        rows[i : i + 2] = [[a + b for a, b in zip(rows[i], rows[i + 1], strict=True)]]
        del cuts[i]
    return cuts


def counted_inconsistency(columns, classes):
    groups = defaultdict(Counter)
    for *pattern, label in zip(*columns, classes, strict=True):
        groups[tuple(pattern)][label] += 1
    return sum(group.total() - max(group.values()) for group in groups.values()) / len(classes)


@pytest.mark.parametrize("values", [1, 2, 3, 16, 17, 40])
def test_one_pass_equals_merging_at_each_threshold(values):
    counts = np.random.default_rng(values).integers(9, size=(values, 3)) + np.array([1, 0, 0])
    for threshold in (0.51, 1.39, 4.61, 9.21):
        assert list(np.flatnonzero(cut_strengths(counts) >= threshold) + 1) == merged_one_by_one(counts, threshold)


def test_inconsistency_equals_counting():
    *columns, classes = np.random.default_rng(0).integers(3, size=(4, 200))
    assert inconsistency(np.array([9, 3, 1]) @ columns, classes) == pytest.approx(
        counted_inconsistency(columns, classes)
    )


def test_the_level_falls_until_the_data_turn_inconsistent():
    rng = np.random.default_rng(2)
    x = rng.normal(size=(4, 150)).round(1)
    classes = np.digitize(x[0] + x[1] + 0.3 * rng.normal(size=150), [-0.6, 0.6])
    tallies = [Tally.of(column, classes) for column in x]
    consistent = []
    for level in LEVELS:
        cuts = [merged_one_by_one(tally.counts, chi2.isf(level, 2)) for tally in tallies]
        intervals = [np.digitize(tally.position, own) for tally, own in zip(tallies, cuts, strict=True)]
        if counted_inconsistency(intervals, classes) > 0.05:
            break
        consistent.append(cuts)
    assert len(consistent) > 1
    assert [list(cuts) for cuts in chi2_cuts(tallies, classes, 0.05)] == consistent[-1]


@pytest.mark.parametrize("seed", range(3))
def test_the_second_phase_lowers_each_features_own_level_in_turn(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(5, 120)).round(1)
    classes = np.digitize(x[0] + x[1] + 0.3 * rng.normal(size=120), [-0.6, 0.6])
    tallies = [Tally.of(column, classes) for column in x]

    def consistent(cuts):
        intervals = [np.digitize(tally.position, own) for tally, own in zip(tallies, cuts, strict=True)]
        return counted_inconsistency(intervals, classes) <= 0.05 + 1e-12

    first = cuts = [list(own) for own in chi2_cuts(tallies, classes, 0.05)]
    merging = sorted(range(5), key=lambda j: cut_strengths(tallies[j].counts).max())
    for level in LEVELS[:40]:
        for j in [j for j in merging if cuts[j]]:
            merged = min(cuts[j], merged_one_by_one(tallies[j].counts, chi2.isf(level, 2)), key=len)
            if consistent(trial := [*cuts[:j], merged, *cuts[j + 1 :]]):
                cuts = trial
            else:
                merging.remove(j)
    assert [list(own) for own in chi2_cuts(tallies, classes, 0.05, phases=2)] == cuts != first
    assert [list(own) for own in chi2_cuts(tallies[::-1], classes, 0.05, phases=2)] == cuts[::-1]
