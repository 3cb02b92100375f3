"""A hospital's own cohort: validate, recalibrate and train."""

from functools import partial

import streamlit as st

from pages.widgets import access, blocks, jobs, other_studies, spreadsheet, state, survival_study
from riskboard.cancers import CANCERS
from riskboard.cohorts.simulated import simulate
from riskboard.models import store
from riskboard.models.file import STUDIES
from riskboard.reports.blocks import Text
from riskboard.reports.spreadsheet import csv_bytes, template
from riskboard.studies.catalogue import reader_for
from riskboard.ultrasound.cohort import MAX_ZIP_MEGABYTES, Archive
from riskboard.ultrasound.example import example_zip

EXAMPLE_PATIENTS = {"endometrial": 1500, "kidney": 1500, "relapse-timing": 784, "fertility": 251}

blocks.page_title(
    "Your cohort", "Check a model on your own patients, or train your own. The file stays in this machine's memory."
)
bar = st.container(horizontal=True)
study = bar.segmented_control(
    "Study", [*EXAMPLE_PATIENTS, "ultrasound"], default="endometrial", required=True, format_func=lambda name: STUDIES[name][0],
    key="cohort-study", label_visibility="collapsed", persist_state="session",
)  # fmt: skip
scope = f"cohort-{study}"
sheets: dict[str, spreadsheet.Sheet] = state.held("sheets", dict)


def take(data: bytes) -> None:
    archive = Archive(data) if study == "ultrasound" else None
    reader = reader_for(study, store.in_use(study).extras if study in CANCERS else ())
    sheets[scope] = spreadsheet.Sheet.open(archive.table if archive else data, reader)
    st.session_state[f"{scope}-files"] = archive
    jobs.forget(scope)


def close() -> None:
    del sheets[scope], st.session_state[f"{scope}-files"]
    jobs.forget(scope)


if scope not in sheets:
    if study == "ultrasound":
        spreadsheet.upload(
            "A zip of cases.csv (patient_id, image, mask, label, spacing_mm) with its scans and masks",
            scope,
            take,
            ["zip"],
            MAX_ZIP_MEGABYTES,
        )
    else:
        spreadsheet.upload("A spreadsheet with a row for each patient: the findings, and what happened", scope, take)
    with st.container(horizontal=True):
        st.button(
            "Example: a simulated cohort",
            on_click=lambda: take(
                csv_bytes(simulate(study, EXAMPLE_PATIENTS[study])) if study in EXAMPLE_PATIENTS else example_zip()
            ),
        )
        blocks.download("Download a template", lambda: template(reader_for(study)), f"{study}-template.xlsx")
else:
    bar.button("Close this file", on_click=close)
    if cohort := spreadsheet.confirm(sheets[scope], scope, partial(jobs.forget, scope)):
        if study in CANCERS:
            model = store.in_use(study, demonstration=cohort.simulated)
            steps = {"Validate": partial(survival_study.validate, cohort, model, scope)}
            if access.is_administrator():
                steps |= {
                    "Recalibrate": partial(survival_study.recalibrate, cohort, model, scope),
                    "Train": partial(survival_study.train, cohort, scope),
                }
            blocks.tabs(steps, scope)
        elif access.is_administrator():
            files = st.session_state[f"{scope}-files"]
            other_studies.run(study, cohort, scope, **{"files": files} if files else {})
        blocks.show([Text("Only an administrator can train a model.", "small")] * (not access.is_administrator()))
        if cohort.simulated:
            blocks.watermark()
