"""What an issue's thread says: who wrote what, their commands, and our hidden state."""
