"""What can be done with a model, wherever one is shown."""

import streamlit as st

from pages.widgets import blocks
from riskboard.models import store
from riskboard.models.model import Model
from riskboard.reports import html
from riskboard.reports.blocks import Text
from riskboard.reports.study import training_report


def model_actions(model: Model, *, shipped: bool = False) -> None:
    name = store.file_name(model)
    with st.container(horizontal=True):
        if not shipped and st.button("Adopt", type="primary", disabled=store.adopted(model.study)[-1:] == [name]):
            store.adopt(model)
            st.rerun()
        if not shipped and not store.holds(model) and st.button("Keep on this machine"):
            store.add(model)
            st.rerun()
        blocks.download("Export the model", model.to_json, name)
        blocks.download(
            "Download the report",
            lambda: html.document(model.name, training_report(model)),
            name.replace(".json", "-report.html"),
        )
    if store.adopted(model.study)[-1:] == [name]:
        where = "in demonstrations only: load a screen's example to see it" if model.is_teaching else "on every screen"
        blocks.show([Text(f"Adopted. It is used {where}.", "notice")])
