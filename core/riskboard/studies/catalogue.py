"""Every study by name: how its table is read. A study's own code loads only when it is wanted."""

from collections.abc import Sequence
from pkgutil import resolve_name

from riskboard.cancers import CANCERS, ENDOMETRIAL
from riskboard.cohorts.reader import Reader
from riskboard.findings import Finding


def reader_for(study: str, extras: Sequence[Finding] = ()) -> Reader:
    if study in CANCERS or study == "relapse-timing":
        return Reader(CANCERS.get(study, ENDOMETRIAL), outcomes=True, extras=extras)
    module = {
        "fertility": "cohorts.roles:FINAL",
        "ultrasound": "ultrasound.cohort:ROLES",
        "slides": "slides.cohort:ROLES",
    }[study]
    return Reader(ENDOMETRIAL, roles=resolve_name(f"riskboard.{module}"), repeated_ids=study != "fertility")
