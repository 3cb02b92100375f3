"""A hospital's own cohort: validate, recalibrate and train."""

from functools import partial

import streamlit as st

from pages.widgets import blocks, jobs, spreadsheet, state, survival_study
from riskboard.cancers import CANCERS
from riskboard.cohorts.reader import Reader
from riskboard.cohorts.simulated import simulate
from riskboard.models import store
from riskboard.reports.spreadsheet import csv_bytes, template

blocks.page_title(
    "Your cohort", "Check a model on your own patients, or train your own. The file stays in this machine's memory."
)
name = st.segmented_control(
    "Cancer", list(CANCERS), default="endometrial", required=True, format_func=str.capitalize, key="cohort-cancer",
    label_visibility="collapsed", persist_state="session",
)  # fmt: skip
cancer, scope = CANCERS[name], f"cohort-{name}"
sheets: dict[str, spreadsheet.Sheet] = state.held("sheets", dict)


def take(data: bytes) -> None:
    sheets[scope] = spreadsheet.Sheet.open(data, Reader(cancer, outcomes=True, extras=store.in_use(name).extras))
    jobs.forget(scope)


def close() -> None:
    del sheets[scope]
    jobs.forget(scope)


if scope not in sheets:
    spreadsheet.upload(
        "A spreadsheet with a row for each patient: findings, and what happened in follow-up", scope, take
    )
    with st.container(horizontal=True):
        st.button("Example: a simulated cohort", on_click=lambda: take(csv_bytes(simulate(name, 1500))))
        blocks.download("Download a template", partial(template, cancer), f"{name}-template.xlsx")
else:
    st.button("Close this file", on_click=close)
    if cohort := spreadsheet.confirm(sheets[scope], scope, partial(jobs.forget, scope)):
        model = store.in_use(name, demonstration=cohort.simulated)
        steps = {
            "Validate": partial(survival_study.validate, cohort, model, scope),
            "Recalibrate": partial(survival_study.recalibrate, cohort, model, scope),
            "Train": partial(survival_study.train, cohort, scope),
        }
        blocks.tabs(steps, scope)
        if cohort.simulated:
            blocks.watermark()
