"""From a scan and its outline to features and the Rad-score."""
