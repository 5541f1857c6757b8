"""A handler for each request. Only workers and commands import these."""
