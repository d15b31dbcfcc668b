"""Matches people's own words with example sentences."""
