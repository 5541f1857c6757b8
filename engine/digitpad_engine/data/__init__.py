"""Digit tables in, splits, and the submission out."""
