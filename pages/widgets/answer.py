"""The answer at a glance: one number with its range and its source, and the guidelines beside it."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from riskboard.assessment.assessment import Assessment
from riskboard.figures.chart import GROUP_COLOURS
from riskboard.models.eligibility import TOO_LITTLE
from riskboard.reports.blocks import Text
from riskboard.reports.consultation import USUAL_TREATMENT, title
from riskboard.reports.html import to_html
from riskboard.wording import percent_range


def _risk(assessment: Assessment) -> str:
    model, risk, group = assessment.model, assessment.risk, assessment.group
    heading = f'<h2 class="rb-title">{title(assessment)}</h2>'
    source = to_html(Text(f"{model.data}.", "small"))
    if assessment.obstacle:
        lead = "Enter the findings" if assessment.obstacle.reason == TOO_LITTLE else "No risk is given"
        return f'{heading}<p class="rb-none">{lead}</p>{to_html(Text(assessment.obstacle.message))}{source}'
    assert risk and group is not None
    band = ("" if assessment.risk is assessment.five_year else "At five years: ") + model.group_label(group)
    lines = []
    if model.cancer.counts_death:
        lines.append("Recurrence <b>{}</b> + death without recurrence <b>{}</b>".format(*map(escape, assessment.parts)))
    if assessment.pending:
        lines.append(f"Would narrow the range most: <b>{escape(assessment.pending)}</b>")
    return f"""{heading}<div class="rb-figure"><span class="rb-number">{escape(assessment.headline)}</span>
        <span><span class="rb-group" style="background:{GROUP_COLOURS[group]}">{band}</span>
        <span class="rb-range">Range {escape(percent_range(risk.low, risk.high))}</span></span></div>
        {"".join(f'<p class="rb-body">{line}</p>' for line in lines)}
        {to_html(Text(f"{USUAL_TREATMENT} {model.data}.", "small"))}"""


def _guidelines(assessment: Assessment) -> str:
    def row(name: str, label: str, settled: bool) -> str:
        return f'<tr><th scope="row">{name}</th><td class="{"rb-settled" * settled}">{escape(label)}</td></tr>'

    rows = (
        row(verdict.guideline.name, verdict.label if assessment.patient else "Not yet known", len(verdict.results) == 1)
        for verdict in assessment.verdicts.values()
    )
    heading = "Guidelines, presumed" if assessment.presumed else "Guidelines"
    return f'<h2 class="rb-title">{heading}</h2><table class="rb-glance">{"".join(rows)}</table>'


def answer(assessment: Assessment, also: Sequence[str] = ()) -> None:
    problems = "".join(f'<p class="rb-error" role="alert">{escape(problem)}</p>' for problem in assessment.problems)
    notices = [Text(text, "notice") for text in (*assessment.disagreements, *assessment.remarks, *also)]
    if assessment.presumed and assessment.risk and assessment.cancer.before_surgery:
        notices.append(Text(assessment.cancer.before_surgery.note, "small"))
    st.html(
        f"""{problems}<div class="rb-answer"><section class="rb-risk" aria-live="polite">{_risk(assessment)}</section>
        <section>{_guidelines(assessment)}</section></div>{"".join(map(to_html, notices))}"""
    )
