"""Rule files: their schema, conditions, templates and checks."""
