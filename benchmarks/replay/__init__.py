"""Plants mistakes in a small project, follows our answer to each, and runs darknet again."""
