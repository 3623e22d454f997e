"""The warriors that a new hill opens with. Start at starter_sources().

A hill gets every .red file in the folder named after its key, and in the shared folders listed for it below.
To add a starter, drop its file into one of them.
"""

from importlib.resources import files

# Warriors in these folders derive their constants from CORESIZE, so that one file serves several hills.
SHARED_FOLDERS = {
    "basic": ("tiny", "tinylp", "94nop", "94", "94b", "94m", "94x", "94xm", "lp", "88", "icws"),
    "crowds": ("tiny", "94nop", "94", "94b", "94m", "88", "icws"),
    "icws88": ("88", "icws"),
    "papers": ("tiny", "94nop", "94", "94b", "94m", "94x", "94xm"),
    "scanners": ("tiny", "tinylp", "94nop", "94", "94b", "94m", "94x", "94xm", "lp"),
    "pspace": ("tinylp", "94", "94b", "94x", "lp"),
}


def starter_sources(key: str) -> list[str]:
    """The Redcode of a hill's starters, always in the same order. An unknown key has none."""
    own = [] if key in SHARED_FOLDERS else [key]
    wanted = own + [folder for folder, keys in SHARED_FOLDERS.items() if key in keys]
    found = [
        file
        for folder in files(__name__).iterdir()
        if folder.name in wanted and folder.is_dir()
        for file in folder.iterdir()
        if file.name.endswith(".red")
    ]
    return [file.read_text(encoding="utf-8") for file in sorted(found, key=lambda file: file.name)]
