"""Changes to a user's files: draft them, show them, write them, and take them back."""
