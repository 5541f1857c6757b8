"""A reader for each format of table."""
