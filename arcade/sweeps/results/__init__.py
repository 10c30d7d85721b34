"""Metrics, intervals, comparisons and rankings of finished trials."""
