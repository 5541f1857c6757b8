"""Reads numbers and words from paper, and numbers from a pen. `page.py` has the stages."""
