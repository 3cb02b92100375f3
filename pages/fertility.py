from pages.widgets.preoperative import preoperative
from riskboard.reports import fertility as views
from riskboard.reports.classes import probabilities

FINDINGS = ("histology", "grade", "invasion", "stage", "p53", "lynch")
PUBLISHED = {
    "Criteria": views.criteria,
    "What surgery found": views.found_at_surgery,
    "Patient view": views.patient_view,
}

preoperative("fertility", "Fertility-sparing", FINDINGS, views.at_a_glance, PUBLISHED, {"Model": probabilities})
