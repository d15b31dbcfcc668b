"""Keeps threads in the database, for the dashboard and the links to similar issues."""
