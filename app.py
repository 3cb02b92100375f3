"""Riskboard's navigation."""

import streamlit as st

from pages.widgets import shell


def main() -> None:
    shell.run(
        [
            st.Page("pages/home.py", title="Home", default=True),
            st.Page("pages/endometrial.py", title="Endometrial"),
            st.Page("pages/kidney.py", title="Kidney"),
            st.Page("pages/cohort.py", title="Your cohort"),
            st.Page("pages/models.py", title="Models"),
        ]
    )


# With a function as its entry point, Streamlit never runs a file of pages/ by itself, as it would for a first deep link.
app = st.App(main, lifespan=shell.warm_up, on_script_error=shell.on_error)

if __name__ == "__main__":
    main()
