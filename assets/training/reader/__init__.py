"""Makes the shipped line reader: `python -m assets.training.reader FOLDER`."""
