"""What the SQL environments share, whichever engine runs them."""
