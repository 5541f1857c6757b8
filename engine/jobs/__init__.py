"""Each thing a user can ask for, as a generator of typed events.

The window imports these modules to name a job for a child process. They therefore import torch
and pandas inside the jobs, never at the top.
"""
