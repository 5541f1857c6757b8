"""The commands and their printing."""
