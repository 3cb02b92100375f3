"""What Riskboard does, and the way to each setting."""

import streamlit as st

from pages.widgets import blocks
from riskboard.reports.blocks import Heading, Text

SETTINGS = (
    (
        "In a consultation",
        "Enter what is known. See the risk with its range, why it is so, and the guidelines beside it.",
        {"endometrial": "Endometrial cancer", "kidney": "Kidney cancer"},
    ),
    (
        "At the tumour board",
        "Load the week's list, see which results to chase, and record each decision.",
        {"meeting": "Open a meeting"},
    ),
    (
        "In a lecture",
        "Cases to guess, two patients side by side, and short lessons on how models are judged.",
        {"teaching": "Start teaching"},
    ),
    (
        "Before endometrial surgery",
        "LVSI from ultrasound, when relapse comes, fertility-sparing, and the molecular class from a slide.",
        {
            "ultrasound": "Ultrasound",
            "relapse_timing": "Relapse timing",
            "fertility": "Fertility-sparing",
            "slides": "Slides",
        },
    ),
    (
        "With your own patients",
        "Check any model on your hospital's spreadsheet, or train your own.",
        {"cohort": "Your cohort", "models": "Models"},
    ),
)

blocks.page_title("Endometrial and kidney cancer risk, explained")
blocks.show(
    [
        Text(
            "Riskboard gives a patient's risk, shows why, and sets it beside the guidelines. "
            "Nothing that you enter leaves the computer that runs it.",
            "lead",
        )
    ]
)
for row in (SETTINGS[:3], SETTINGS[3:]):
    for column, (title, text, links) in zip(st.columns(len(row), border=True), row, strict=True):
        with column:
            blocks.show([Heading(title), Text(text)])
            with st.container(horizontal=True):
                for page, label in links.items():
                    st.page_link(f"pages/{page}.py", label=f"{label} →")
