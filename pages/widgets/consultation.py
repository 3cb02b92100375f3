"""The consultation screen, for any cancer."""

import json
from collections.abc import Callable

import streamlit as st

from pages.widgets import blocks, state
from pages.widgets.answer import answer
from pages.widgets.form import GUIDELINES_ONLY, form
from pages.widgets.shell import ASSETS
from riskboard.api import assess
from riskboard.assessment.assessment import Assessment
from riskboard.cancers import CANCERS, Cancer
from riskboard.findings import Finding
from riskboard.models import store
from riskboard.models.model import Model
from riskboard.reports import consultation as views
from riskboard.reports import evidence
from riskboard.reports.blocks import Block, Text
from riskboard.survival.outcomes import FIVE_YEARS
from riskboard.wording import period

_EXAMPLES = json.loads((ASSETS / "examples.json").read_text())
_BEFORE, _AFTER = "Before surgery", "After surgery"


def warm_up() -> None:
    for name, findings in _EXAMPLES.items():
        for verdict in assess(name, findings, model="shipped").verdicts.values():
            verdict.results  # noqa: B018


def fields(model: Model, before_surgery: bool, entered: dict) -> list[Finding]:
    """What the model in use and the guidelines ask for."""
    wanted = model.inputs | set(model.cancer.rule_findings)
    return [
        finding
        for name, finding in model.findings.items()
        if name in wanted
        and not (before_surgery and finding.needs_surgery)
        and (finding.place != "file" or name in entered)
    ]


def _load_example(cancer: Cancer) -> None:
    state.open_case(cancer.name, state.Case(dict(_EXAMPLES[cancer.name]), state.case(cancer.name).after_surgery, True))


def _switch(case: state.Case, key: str) -> None:
    case.after_surgery = st.session_state[key] == _AFTER


def _toolbar(cancer: Cancer, case: state.Case) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<h1 class="rb-page">{cancer.label} cancer</h1>')
        st.button("Example", on_click=_load_example, args=(cancer,))
        st.button("New patient", on_click=state.new_patient)
    if cancer.before_surgery:
        key, now = state.key(cancer.name, "timing"), _AFTER if case.after_surgery else _BEFORE
        st.segmented_control(
            "Findings are from", (_BEFORE, _AFTER), default=now, required=True, key=key, on_change=_switch, args=(case, key),
            label_visibility="collapsed", width="stretch",
        )  # fmt: skip


def _years(model: Model) -> list[float]:
    return [month for month in model.predictor.knots if month and month % 12 == 0]


def _what_now(assessment: Assessment) -> None:
    years, key = _years(assessment.model)[:-1], state.key(assessment.cancer.name, "clear")
    months = st.segmented_control(
        "Alive and clear so far for", years, default=36.0, required=True, format_func=period, key=key
    )
    blocks.show(views.clear_so_far(assessment, months if months in years else years[-1]))


def detail(assessment: Assessment) -> None:
    def view(make: Callable[[Assessment], list[Block]]) -> Callable[[], None]:
        return lambda: blocks.show(make(assessment), make.__name__)

    def of_risk(draw: Callable[[], None]) -> Callable[[], None]:
        return draw if assessment.risk else lambda: blocks.show([Text("This appears once there is a risk to show.")])

    tabs = {
        "Curves": view(views.curves) if assessment.patient else of_risk(view(views.curves)),
        "Why": of_risk(view(views.why)),
        "Nomogram": of_risk(view(views.nomogram)),
        "Guidelines": view(views.guidelines),
        "Clear so far": of_risk(lambda: _what_now(assessment)),
        "Patient view": of_risk(view(views.patient_view)),
        "Evidence": lambda: blocks.show(evidence.summary(assessment.model), "evidence"),
    }
    blocks.tabs(tabs, f"detail-{assessment.cancer.name}")


def consultation(name: str) -> None:
    cancer, case = CANCERS[name], state.case(name)
    model = store.in_use(name, demonstration=case.demonstration)
    before_surgery = bool(cancer.before_surgery) and not case.after_surgery
    asked = fields(model, before_surgery, case.findings)
    horizon_key = state.key(name, "horizon", model.version)
    assessment = assess(
        name,
        {finding.name: case.findings.get(finding.name) for finding in asked},
        model=model,
        before_surgery=before_surgery,
        horizon_months=st.session_state.get(horizon_key, FIVE_YEARS),
        demonstration=case.demonstration,
    )
    left, right = st.columns((31, 69), gap="medium")
    with right:  # The answer goes out first, so that it is on the screen soonest.
        answer(assessment)
    with left:
        _toolbar(cancer, case)
        with st.container(key="findings"):
            form(asked, case.findings, name, set(model.findings) - model.inputs, cancer.shortcuts, assessment.follows)
            st.selectbox("Risk within", years := _years(model), years.index(FIVE_YEARS), period, horizon_key)
            blocks.show([Text(f"{GUIDELINES_ONLY} Used only by the guidelines, and not by the model.", "small")])
    with right:
        detail(assessment)
        if model.is_teaching:
            blocks.watermark()
