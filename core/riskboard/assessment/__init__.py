"""From a patient's findings to everything that is said about them. Every view shows the same result."""
