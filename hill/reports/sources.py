"""A hill's published sources as a zip that imports again. Start at sources_zip()."""

import io
import re
import zipfile

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.rules.states import State
from hill.spreadsheet import csv_bytes
from hill.storage.models import Hill, Warrior
from hill.tournaments.files.names import fold

MANIFEST_FILE = "manifest.csv"
MANIFEST_COLUMNS = ("file", "name", "author", "age", "sent")
MAX_STEM_CHARACTERS = 40


def sources_zip(session: Session, hill: Hill) -> bytes:
    """Only warriors that hide nothing, because a part would import as another warrior. No owner is named."""
    residents = session.execute(
        select(Warrior.id, Warrior.name, Warrior.author, Warrior.age, Warrior.submitted_at)
        .add_columns(Warrior.published_source)
        .where(Warrior.hill_id == hill.id, Warrior.state == State.RESIDENT, Warrior.is_open)
        .order_by(Warrior.id)
        .execution_options(yield_per=100)
    )
    packed, rows = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in residents:
            file = _file_name(each.id, each.name)
            archive.writestr(file, each.published_source or "")
            rows.append([file, each.name, each.author, each.age, each.submitted_at.isoformat()])
        archive.writestr(MANIFEST_FILE, csv_bytes(MANIFEST_COLUMNS, rows))
    return packed.getvalue()


def _file_name(warrior_id: int, name: str) -> str:
    """Unique, and safe on every file system."""
    words = re.findall("[a-z0-9]+", " ".join(map(fold, name.split())))
    return f"{'-'.join([str(warrior_id), *words])[:MAX_STEM_CHARACTERS]}.red"
