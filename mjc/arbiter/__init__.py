"""Turns votes into a verdict. Pure: no I/O, clock or settings."""
