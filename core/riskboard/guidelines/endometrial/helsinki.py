"""Relapse by ESGO 2021 group among women who had a hysterectomy at Helsinki University Hospital, 2007 to 2013."""

from typing import NamedTuple

from riskboard.guidelines.guideline import Rate
from riskboard.guidelines.rule import Mark

CITATION = (
    "the Helsinki cohort (Explainable machine learning for preoperative relapse prediction in molecularly stratified "
    "endometrial cancer, table 2)"
)


class Relapses(NamedTuple):
    early: int
    """Within six months."""
    late: int
    never: int


BY_GROUP = {
    "low": Relapses(4, 20, 299),
    "intermediate": Relapses(1, 9, 56),
    "high_intermediate": Relapses(6, 18, 56),
    "high": Relapses(27, 28, 76),
    "advanced_metastatic": Relapses(19, 4, 0),
}


def study_group(result: str) -> str:
    """The study counted as high risk the tumours that the guideline leaves unassigned."""
    return "high" if result == "unassigned" else result


def rates(result: str) -> tuple[Rate, ...]:
    if (counts := BY_GROUP.get(study_group(result))) is None:
        return ()
    whose = "this group" if result in BY_GROUP else "its high-risk group, where it placed such tumours"
    text = (
        f"In {CITATION}, of {sum(counts)} women in {whose}, {counts.early} relapsed within six months, "
        f"{counts.late} later and {counts.never} never."
    )
    return (Rate(text, Mark.SINGLE_SOURCE),)
