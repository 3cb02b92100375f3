"""Taking a consultation out of the room: printouts, the record, the meeting's list and a case file."""

from functools import partial

import streamlit as st

from pages.widgets import blocks, board, spreadsheet, state
from riskboard.assessment import meeting_file
from riskboard.assessment.assessment import Assessment
from riskboard.assessment.meeting import review, to_save
from riskboard.errors import InputError
from riskboard.reports import printouts
from riskboard.reports.blocks import Heading, Text


def _open(cancer: str, data: bytes) -> None:
    cases = meeting_file.Meeting.from_json(data).cases
    if [case.cancer for case in cases] != [cancer]:
        raise InputError(f"This file is not one {cancer} case. Open it on the Meeting screen.")
    (opened,) = review(cases, board.models())
    case = opened.case
    state.open_case(
        cancer,
        state.Case(
            case.findings | dict(opened.assessment.patient), not case.before_surgery, opened=case, change=opened.change
        ),
    )


def keeping(assessment: Assessment, case: state.Case) -> None:
    cancer = assessment.cancer.name
    opened = case.opened or meeting_file.Case.model_validate({"cancer": cancer})
    name = st.text_input(
        "Name or number, for the printouts and the list",
        opened.id,
        100,
        state.key(cancer, "name"),
        placeholder="Optional",
    )
    case.opened = kept = opened.but(id=name, findings=case.findings, before_surgery=assessment.presumed, shown=None)
    printable = not (assessment.model.is_teaching and assessment.risk)
    with st.container(horizontal=True):
        if printable and assessment.risk:
            blocks.download("Patient handout", partial(printouts.handout, assessment, name), "handout.pdf")
        if printable and assessment.patient:
            blocks.download("Clinician's report", partial(printouts.clinician_report, assessment, name), "report.pdf")
        if st.button("Add to the meeting", disabled=not case.findings):
            board.board().add([kept])
            st.toast(f"Added, as number {len(board.board().cases)} on the list.")
        blocks.download("Save the case", partial(to_save, review([kept], board.models())), "case.json")
        with st.popover("Open a case"):
            spreadsheet.upload("Case file", "case", partial(_open, cancer), ["json"], meeting_file.MAX_MEGABYTES)
    if not printable:
        blocks.show([Text("A teaching model's number is never printed or put in a record.")])
    elif assessment.patient:
        blocks.show([Heading("For the record")])
        st.code(printouts.record(assessment, kept.decision), None, wrap_lines=True)
