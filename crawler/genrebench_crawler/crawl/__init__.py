"""Carry a recipe out: the frontier, the scheduler and the loop that drives them."""
