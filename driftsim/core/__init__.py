"""Records, errors, file reading and value matching, shared by every other folder."""
