"""Finding which bodies are joined, and making the records of their joints."""
