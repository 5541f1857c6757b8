"""The window and the command line: two views of the engine's jobs."""
