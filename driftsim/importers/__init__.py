"""Task formats in."""
