"""Runs a user's command, and learns from it what no log shows."""
