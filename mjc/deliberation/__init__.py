"""A panel of experts decides an open question. `protocol` holds the rules, and `run` makes the calls."""
