"""What to train and how, as plain data. Nothing here imports torch."""
