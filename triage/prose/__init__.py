"""Reads what no program printed: the reporter's own words, and hints in paths."""
