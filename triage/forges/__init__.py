"""The sites that hold issues. The bot sees them only through `protocol` and `posts`."""
