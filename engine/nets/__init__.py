"""Networks and their training. `settings`, `recipes`, `layers` and `summary` need no torch."""
