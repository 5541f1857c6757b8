"""Scores and mistakes, worked out from stored predictions."""
