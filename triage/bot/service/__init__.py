"""Behind `triage serve`: a delivery goes from the inbox to a worker's job, exactly once."""
