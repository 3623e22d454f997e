"""Write files so that a crash cannot damage them."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file. A crash leaves the old file or the new one, never a part."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
