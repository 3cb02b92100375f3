"""Running the relapse-timing, fertility and ultrasound studies on a confirmed cohort."""

from typing import Any

import streamlit as st

from pages.widgets import blocks, jobs, spreadsheet
from pages.widgets.model_actions import model_actions
from riskboard import api
from riskboard.cohorts.cohort import Cohort
from riskboard.reports.study import training_report

_RECIPES = {
    "relapse-timing": {"quick": "Quick search", "full": "The paper's full grid (hours)"},
    "ultrasound": {
        "full": "The whole study",
        "calibrate": "Fit the nomogram to the published Rad-score",
        "reference": "A reference from unlabelled scans",
    },
}


def run(study: str, cohort: Cohort, scope: str, **inputs: Any) -> None:
    job, choices = f"{scope}-train", dict[str, Any]()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if recipes := _RECIPES.get(study):
            choices["recipe"] = st.selectbox(
                "What to run", list(recipes), format_func=recipes.__getitem__, key=f"{job}-recipe"
            )
        choices["name"] = st.text_input("Name of the model", max_chars=100, key=f"{job}-name", placeholder="Optional")
        if study == "relapse-timing":
            choices["surgical_findings"] = not st.checkbox(
                "Without what only surgery gives", help="LVSI, cytology and the stage."
            )
        if study == "ultrasound":
            choices["endometrial_lvsi"] = st.checkbox(
                "The scans are endometrial, and the label is LVSI", help="Or the model is for teaching."
            )
            choices["kept"] = jobs.kept(job)
        if st.button("Run the study", type="primary", disabled=jobs.running(job)):
            jobs.start(job, api.train, study, cohort, **choices, **inputs)
    show_result(job)


def show_result(job: str) -> None:
    if result := jobs.result(job):
        model_actions(result.model)
        blocks.sections(training_report(result.model), job)
        spreadsheet.problems(result.selection.problems)
