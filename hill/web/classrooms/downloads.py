"""Hand a file to the browser."""

import io
from collections.abc import Iterator

from flask import send_file
from werkzeug import Response

from hill.storage.models import Classroom
from hill.tournaments.files.roster import fold


def download(classroom: Classroom, name: str, content: bytes | Iterator[bytes]) -> Response:
    """Send a file whose name starts with the class's title, since a teacher may have several classes."""
    title = "-".join(filter(None, map(fold, classroom.title.split())))[:40] or "class"
    response = send_file(io.BytesIO(), as_attachment=True, download_name=f"{title}-{name}", conditional=False)
    response.direct_passthrough = False
    if isinstance(content, bytes):
        response.set_data(content)
    else:
        response.response = content
        del response.headers["Content-Length"]
    return response
