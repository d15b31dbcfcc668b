"""Turns what doctor's checks find into edits. Each `*_edits` module mends one kind of file."""
