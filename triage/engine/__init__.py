"""Runs rules on a report: matching, ranking and wording. It knows nothing of darknet."""
