"""Checks objections before they decide a verdict."""
