"""Fitted models: predict, explain, save and load. Nothing here learns from data."""
