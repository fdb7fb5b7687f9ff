"""Many reviews at once: rows in, a result for each out, in order."""
