"""The reporter's build as a value, and one writer for each tool that can make it."""
