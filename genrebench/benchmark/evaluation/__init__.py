"""Measuring methods, models and benchmarks."""
