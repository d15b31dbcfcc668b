"""What to say on a thread and how to label it. Start at `replying`."""
