"""Mends what is proved or confirmed, and never swaps one wrong fact for another."""
