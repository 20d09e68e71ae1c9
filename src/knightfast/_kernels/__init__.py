"""The searches for many rows at once: written once in lanes/, with a thin file for each CPU."""
