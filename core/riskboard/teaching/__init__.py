"""Cases and lessons for a lecture, worked out by the same rules and models as a consultation."""
