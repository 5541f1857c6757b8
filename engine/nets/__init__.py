"""Networks and their training. Only `settings`, `recipes` and `layers` load without torch."""
