import streamlit as st

st.title("Riskboard")
st.page_link("pages/endometrial.py")
