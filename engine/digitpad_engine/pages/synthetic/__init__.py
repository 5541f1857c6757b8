"""Made-up strips of handwriting, which are all that the line reader is trained on."""
