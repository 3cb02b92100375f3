"""Splits, discrimination, calibration, net benefit and comparisons. Arrays in, small records out."""
