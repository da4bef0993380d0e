"""The bundled physics runtime."""
