"""Hand a file to the browser."""

import io
from collections.abc import Iterator

from flask import send_file
from werkzeug import Response

from hill.storage.models import Classroom
from hill.tournaments.files.roster import fold

PIECE_BYTES = 2**20  # waitress buffers these in a temporary file, but smaller ones in memory, 16 MB at a time


def download(classroom: Classroom, name: str, content: bytes | Iterator[bytes]) -> Response:
    """Send a file whose name starts with the class's title, since a teacher may have several classes."""
    title = "-".join(filter(None, map(fold, classroom.title.split())))[:40] or "class"
    response = send_file(io.BytesIO(), as_attachment=True, download_name=f"{title}-{name}", conditional=False)
    response.direct_passthrough = False
    if isinstance(content, bytes):
        response.set_data(content)
    else:
        response.response = _in_large_pieces(content)
        del response.headers["Content-Length"]
    return response


def _in_large_pieces(chunks: Iterator[bytes]) -> Iterator[bytes]:
    piece = bytearray()
    for chunk in chunks:
        piece += chunk
        if len(piece) >= PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)
