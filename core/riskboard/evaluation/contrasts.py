"""Tests of differences: between methods on the same folds, and between groups of patients."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from riskboard.evaluation.bootstrap import Estimate
from riskboard.record import Record


class Contrast(Record):
    first: str
    second: str
    lead: Estimate
    p: float
    """Of the paired t-test, after Benjamini-Hochberg."""
    normality_p: float
    """Shapiro-Wilk's, of the folds' differences."""


def paired_contrasts(scores: Mapping[str, Sequence[float]]) -> list[Contrast]:
    """Each method against each other. Folds share training patients, so these p-values are on the small side."""
    from scipy import stats

    pairs = list(combinations(scores, 2))
    leads = [np.subtract(scores[first], scores[second]) for first, second in pairs]
    if not pairs or len(leads[0]) < 3:
        return []
    with warnings.catch_warnings(action="ignore"):
        tests = [stats.ttest_1samp(lead, 0) for lead in leads]
        normal = np.nan_to_num([stats.shapiro(lead).pvalue for lead in leads], nan=1)
        limits = [
            np.nan_to_num(test.confidence_interval(), nan=lead.mean()) for test, lead in zip(tests, leads, strict=True)
        ]
    adjusted = stats.false_discovery_control(np.nan_to_num([test.pvalue for test in tests], nan=1))
    return [
        Contrast(
            first=first, second=second, lead=Estimate(value=lead.mean(), low=low, high=high), p=p, normality_p=shapiro
        )
        for (first, second), lead, (low, high), p, shapiro in zip(pairs, leads, limits, adjusted, normal, strict=True)
    ]


class Difference(Record):
    measure: str
    medians: dict[str, float]
    p: float
    """Kruskal-Wallis."""
    pairs: dict[str, float]
    """Dunn's p-values, after Holm."""


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)
    return np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)[np.argsort(order)]


def between_groups(measure: str, groups: Mapping[str, Sequence[float]]) -> Difference | None:
    from scipy import stats

    groups = {name: values for name, values in groups.items() if len(values)}
    if len(groups) < 2 or np.ptp(everyone := np.concatenate(list(groups.values()))) == 0:
        return None
    ranks = stats.rankdata(everyone)
    by_group = dict(zip(groups, np.split(ranks, np.cumsum(list(map(len, groups.values())))[:-1]), strict=True))
    z = {
        f"{first} against {second}": (a.mean() - b.mean()) / np.sqrt(ranks.var(ddof=1) * (1 / len(a) + 1 / len(b)))
        for (first, a), (second, b) in combinations(by_group.items(), 2)
    }
    return Difference(
        measure=measure,
        medians={name: np.median(values) for name, values in groups.items()},
        p=stats.kruskal(*groups.values()).pvalue,
        pairs=dict(zip(z, holm(2 * stats.norm.sf(np.abs(list(z.values())))), strict=True)),
    )
