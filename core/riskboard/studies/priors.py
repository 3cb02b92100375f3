"""What the shipped models take from the literature. The docs give each derivation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import log

from riskboard.guidelines.endometrial import helsinki
from riskboard.guidelines.kidney import leibovich_2003
from riskboard.studies.cox_terms import Priors


@dataclass(frozen=True)
class Published:
    predictors: tuple[str, ...]
    recurrence: Priors
    death: Priors
    note: str
    anchor_note: str
    outranks: Mapping[str, str] = field(default_factory=dict)
    """For an ordered finding, another whose whole effect its first step must at least match."""
    borrowed: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """For a finding that the cohort lacks, the share of patients at each level."""
    counts: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """For each guideline group, a published cohort's patients and recurrences, which the risks are set to."""
    halfway_to: Mapping[str, float] = field(default_factory=dict)
    """Or else each group's published five-year rate. The risks are set halfway between it and the cohort's own."""


def _crude(risk: float, reference: float) -> float:
    """Half the log hazard ratio of two published risks, since adjusting for the other findings takes a share of it."""
    return log(log(1 - risk) / log(1 - reference)) / 2


_AGEING = log(2) / 10  # Mortality doubles about every decade of adult life.

_GRADE_3 = _crude(35 / 101, 88 / 597)  # Helsinki table 2, as are the next three.
_NON_ENDOMETRIOID = _crude(49 / 86, 35 / 101)
_SPREAD = _crude(99 / 185, 73 / 599)
_CYTOLOGY = _crude(38 / 50, 133 / 729)
_LVSI = log(2.79)  # Front Oncol 2023, doi 10.3389/fonc.2023.1286221: recurrence in stage I, 15 studies.
_ANY_LVSI = 188 / 784  # Helsinki table 2.

ENDOMETRIAL = Published(
    predictors=("age", "histology", "grade", "invasion", "lvsi", "stage", "cytology", "residual_disease", "molecular_class"),
    recurrence={
        "age": 0.012,
        "histology": dict.fromkeys(("serous", "clear_cell", "mixed", "undifferentiated", "carcinosarcoma"), _NON_ENDOMETRIOID),
        "grade": {"2": _GRADE_3 / 2, "3": _GRADE_3 * 1.25},
        "invasion": {"under_half": 0.3, "half_or_more": 0.8},
        "lvsi": {"focal": _LVSI / 3, "substantial": _LVSI},
        "stage": {"IIIA": 0.3 * _SPREAD, "IIIC1": 0.6 * _SPREAD, "IVA": 1.2 * _SPREAD},  # Beyond the step to stage II.
        "cytology": {"positive": _CYTOLOGY / 2},
        # PORTEC-3: León-Castillo, J Clin Oncol 2020, doi 10.1200/JCO.20.00549.
        "molecular_class": {"POLEmut": _crude(0.02, 0.26), "MMRd": _crude(0.28, 0.26), "p53abn": _crude(0.52, 0.26)},
    },
    death={"age": _AGEING},
    note="Priors come from the Helsinki cohort's table 2 and from PORTEC-3. The cohort has no LVSI, so its effect is the "
    "prior alone: substantial LVSI takes the 2.79 that a meta-analysis of 15 studies gives for any LVSI in stage I (Front "
    "Oncol 2023, doi 10.3389/fonc.2023.1286221), and focal LVSI a third of that on the log scale.",
    outranks={"stage": "invasion"},  # Or stage II with unknown invasion could come out below stage IB.
    borrowed={"lvsi": (1 - _ANY_LVSI, _ANY_LVSI / 2, _ANY_LVSI / 2)},
    counts={
        group: (sum(counts), counts.early + counts.late)
        for group, counts in helsinki.BY_GROUP.items()
        if group != "advanced_metastatic"
    },
    anchor_note="The cohort is not an ordinary clinic: most of its tumours are high-grade, and even its low-risk women "
    f"relapse about twice as often as elsewhere. So the risks are recalibrated to the relapses by ESGO 2021 group in "
    f"{helsinki.CITATION}, taken as five-year figures. The cohort's own curves can lie away from the predicted risks.",
)  # fmt: skip

_POINT = 0.34  # One point of Leibovich 2018: 4 points leave 90% free of progression, and 10 points 44%.

KIDNEY = Published(
    predictors=(
        "age",
        "sex",
        "ecog",
        "histology",
        "size_cm",
        "grade",
        "necrosis",
        "sarcomatoid",
        "pt",
        "pn",
        "anaemia",
        "thrombocytosis",
    ),
    recurrence={
        "size_cm": 3.3 * _POINT,  # For each unit of log size: 4 points lie between 2.8 cm and 9.5 cm.
        "grade": {"2": _POINT, "3": 2 * _POINT, "4": 3.5 * _POINT},
        "necrosis": {"yes": 2 * _POINT},
        "sarcomatoid": {"yes": 2 * _POINT},
        "pt": {"T3a": 1.5 * _POINT, "T3b": 2.5 * _POINT, "T4": 3.5 * _POINT},
        "pn": {"N1": 2 * _POINT},
        "histology": {"papillary": -_POINT, "chromophobe": -2 * _POINT},
    },
    # In SEER, men die of other causes more often than women do (Kutikov, J Clin Oncol 2010). The size is our choice.
    death={"age": _AGEING, "sex": {"male": log(1.5)}, "ecog": {"1": 0.3, "2": 0.6, "3": 0.9, "4": 1.2}},
    note="Priors come from the points of Leibovich 2018 and 2003. The cohort's size, necrosis and sarcomatoid change are "
    "model-labelled from pathology reports, and its recurrences include new primary cancers.",
    halfway_to={group: 1 - free for group, free in leibovich_2003.METASTASIS_FREE.items()},
    anchor_note="The cohort counts new primary cancers as recurrence, which overstates the risk of a small tumour. Leibovich "
    "2003 counts distant metastasis only, which understates it. So the risk of recurrence is recalibrated to lie halfway "
    "between the two in each Leibovich group, and the cohort's own curves can lie away from the predicted risks.",
)

PUBLISHED = {"endometrial": ENDOMETRIAL, "kidney": KIDNEY}
