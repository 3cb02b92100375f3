"""The tumour board: the week's list, the results to chase, and one patient at a time."""

from functools import partial

import streamlit as st

from pages.widgets import blocks, spreadsheet, state
from pages.widgets.board import Board, board, models
from pages.widgets.projector import projector
from pages.widgets.shell import ASSETS
from riskboard.assessment.meeting import FLAGS, Review, review, to_save
from riskboard.assessment.meeting_file import read_cases
from riskboard.cancers import CANCERS
from riskboard.reports import printouts
from riskboard.reports.blocks import Table, Text

meeting = board()
ORDERS = {
    "As loaded": lambda each: 0,
    "Highest risk first": lambda each: -each.assessment.risk.risk if each.assessment.risk else 1,
    "Guideline group": lambda each: each.guideline,
    "Most flags first": lambda each: -len(each.flags),
}


def take(data: bytes) -> None:
    was_empty, extras = not meeting.cases, {name: model.extras for name, model in models().items()}
    cases, meeting.messages = read_cases(data, st.session_state.get("meeting-cancer"), extras)
    meeting.add(cases)
    meeting.unsaved = not was_empty


def close() -> None:
    st.session_state["board"] = Board()
    state.redraw()


def loader() -> None:
    st.segmented_control(
        "The list is of (unless it has a column “cancer”)",
        list(CANCERS),
        format_func=str.capitalize,
        key="meeting-cancer",
    )
    spreadsheet.upload(
        "The week's spreadsheet, or a saved meeting", "meeting", take, (*spreadsheet.TABLE_TYPES, "json")
    )


def name_of(place: int, each: Review) -> str:
    return f"{place + 1}" + (
        "" if st.session_state.get("hide-identifiers") or not each.case.id else f". {each.case.id}"
    )


def show_patient(key: str, places: list[int]) -> None:
    if chosen := st.session_state[key].selection.rows:
        meeting.at, st.session_state["meeting-view"] = places[chosen[0]], "Projector"


def listing() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        order = st.selectbox("Order", list(ORDERS), width=200)
        flags = st.pills("Only those flagged", FLAGS, selection_mode="multi")
        words = st.text_input("Only cancer or group", placeholder="Such as high", width=180).casefold()
    rows = []
    for place, each in sorted(
        enumerate(meeting.reviews(range(len(meeting.cases)))), key=lambda pair: ORDERS[order](pair[1])
    ):
        group = "" if each.assessment.group is None else each.assessment.model.group_label(each.assessment.group)
        if (
            not flags or set(flags) & set(each.flags)
        ) and words in f"{each.case.cancer} {group} {each.guideline}".casefold():
            said = "; ".join([*each.flags, *["Changed since it was saved"] * bool(each.change)])
            rows.append(
                (
                    place,
                    name_of(place, each),
                    each.assessment.cancer.label,
                    printouts.risk_cell(each.assessment),
                    group,
                    each.guideline,
                    said,
                    each.case.decision,
                )
            )
    headers = ("Patient", "Cancer", "Five-year risk", "Risk group", "Guideline", "Flags", "Decision")
    columns = {header: [row[column] for row in rows] for column, header in enumerate(headers, 1)}
    chosen = partial(show_patient, "meeting-list", [row[0] for row in rows])
    st.dataframe(columns, hide_index=True, key="meeting-list", on_select=chosen, selection_mode="single-row")
    sources = (f"{model.cancer.label}: {model.cancer.outcome}. {model.data}." for model in models().values())
    blocks.show([Text("Tick a patient to see and correct the findings. " + " ".join(sources), "small")])


def to_chase() -> None:
    reviews = enumerate(meeting.reviews(range(len(meeting.cases))))
    rows = [(name_of(place, each), *pair) for place, each in reviews for pair in each.to_chase.items()]
    blocks.show(
        [
            Table(("Patient", "Result to chase", "What it could change"), rows)
            if rows
            else Text("No pending result could change a group.")
        ]
    )


def actions() -> None:
    cases, in_use = list(meeting.cases), models()
    st.download_button(
        "Save" + " •" * meeting.unsaved, lambda: to_save(review(cases, in_use)), "meeting.json", "application/octet-stream",
        key="save-meeting", on_click=setattr, args=(meeting, "unsaved", False), type="primary" if meeting.unsaved else "secondary",
    )  # fmt: skip
    blocks.download("Excel", lambda: printouts.workbook(review(cases, in_use)), "meeting.xlsx")
    blocks.download("PDF pack", lambda: printouts.pack(review(cases, in_use)), "meeting.pdf")
    with st.popover("Add patients"):
        loader()
    if meeting.unsaved:
        st.popover("Close").button("Close without saving", on_click=close)
    else:
        st.button("Close", on_click=close)


if not meeting.cases:
    blocks.page_title(
        "Meeting", "Load the week's list, or add patients from the consultation screens under “Print and save”."
    )
    loader()
    st.button("Example: seven invented patients", on_click=take, args=((ASSETS / "meeting.csv").read_bytes(),))
else:
    views = {"List": listing, "To chase": to_chase, "Projector": partial(projector, meeting)}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.session_state.setdefault("meeting-view", "List")
        view = st.segmented_control(
            "View", list(views), required=True, key="meeting-view", label_visibility="collapsed"
        )
        st.toggle("Hide identifiers", key="hide-identifiers", persist_state="session", width="stretch")
        actions()
    views[view or "List"]()
if (
    meeting.messages
    and st.session_state.get("meeting-view") != "Projector"
    and not st.session_state.get("hide-identifiers")
):
    blocks.show(Text(message, "notice") for message in meeting.messages)
