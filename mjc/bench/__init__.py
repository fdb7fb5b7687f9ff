"""Measuring a committee: what it catches, whom to trust, and what another rule would have decided."""
