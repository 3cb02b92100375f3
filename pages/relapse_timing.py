from pages.widgets.preoperative import preoperative
from riskboard.guidelines.endometrial import helsinki
from riskboard.reports import relapse_timing as views
from riskboard.reports.classes import probabilities

FINDINGS = (
    "histology",
    "grade",
    "invasion",
    *helsinki.BY_LEVEL,
    *helsinki.BY_BAND,
    *helsinki.MEAN_AND_SD.keys() - {"invasion_pct"},
)
OF_MODEL = {"Model": probabilities, "Why": views.waterfalls}

preoperative("relapse-timing", "Relapse timing", FINDINGS, views.by_group, {"By finding": views.by_finding}, OF_MODEL)
