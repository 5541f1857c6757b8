"""Each thing a user can ask for, as a generator of typed events.

A plain number among them is the share done. A caller cancels a job by taking no more of its events.

The window imports these modules to name a job for a child process. They therefore import torch
and pandas inside the jobs, never at the top.
"""
