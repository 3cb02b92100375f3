"""Spreadsheets in, checked tables out; and simulated teaching cohorts."""
