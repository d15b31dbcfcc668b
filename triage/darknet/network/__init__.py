"""The arithmetic of darknet networks: shapes, weights, memory, and checks of a cfg."""
