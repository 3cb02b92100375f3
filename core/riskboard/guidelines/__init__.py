"""Published rules, one a file, and the mechanism that lets each of them take unknowns."""
