"""Riskboard's navigation."""

import streamlit as st
from starlette.middleware import Middleware

from pages.widgets import shell
from riskboard import signin


def main() -> None:
    shell.run(
        {
            "": [
                st.Page("pages/home.py", title="Home", default=True),
                st.Page("pages/endometrial.py", title="Endometrial"),
                st.Page("pages/kidney.py", title="Kidney"),
                st.Page("pages/meeting.py", title="Meeting"),
                st.Page("pages/teaching.py", title="Teaching"),
            ],
            "Before surgery": [
                st.Page("pages/ultrasound.py", title="Ultrasound"),
                st.Page("pages/relapse_timing.py", title="Relapse timing"),
                st.Page("pages/fertility.py", title="Fertility-sparing"),
                st.Page("pages/slides.py", title="Slides"),
            ],
            "Your hospital": [
                st.Page("pages/cohort.py", title="Your cohort"),
                st.Page("pages/models.py", title="Models"),
            ],
        }
    )


# With a function as its entry point, Streamlit never runs a file of pages/ by itself, as it would for a first deep link.
app = st.App(main, lifespan=shell.lifespan, on_script_error=shell.on_error, middleware=[Middleware(signin.Guard)])

if __name__ == "__main__":
    main()
else:
    shell.refuse_unsafe_address()
