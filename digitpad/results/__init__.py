"""Views of a trained run."""
