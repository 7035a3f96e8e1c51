"""A bash shell in a bubblewrap sandbox."""
