"""Child processes, their transport, and the job slot."""
