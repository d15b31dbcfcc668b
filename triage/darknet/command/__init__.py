"""The reporter's own command line: read word for word, and written again with changes."""
