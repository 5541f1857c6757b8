"""Strokes to digits in the form MNIST has."""
