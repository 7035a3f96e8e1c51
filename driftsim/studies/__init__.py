"""Each study is a folder that plans episodes and reports on them. Its `study.py` has a `STUDY`."""

STUDIES: dict[str, tuple[str, ...]] = {
    "rise": (),
    "logs": (),
    "binding": ("binding", "abinding", "Defence"),
    "delegation": ("delegation", "adelegation"),
}
"""Each folder, and the names that it adds to `driftsim`. One that adds its own name has a `command.py` too."""
