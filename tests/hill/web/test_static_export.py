"""A hill taken out: as static pages, and as a zip of sources."""

import html
import re
import zipfile

from hill.storage.site_url import record_site_url, site_url
from tests.support.hills import bomber, fill, make_hill, redcode, table
from tests.support.imports import command
from tests.support.scene import build_scene


def texts_in(folder):
    for file in filter(lambda each: each.is_file(), folder.rglob("*")):
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                yield from ((file, archive.read(name).decode()) for name in archive.namelist())
        else:
            yield file, file.read_text(encoding="utf-8", errors="replace")


def test_an_export_holds_nothing_private_and_every_link_leads_to_a_file(database, tmp_path):
    scene, folder = build_scene(database), tmp_path / "export"
    with database.write() as session:
        record_site_url(session, database.settings.model_copy(update={"public_url": "https://hill.example"}))
    assert command(database, "hill", "export", "test", folder).exit_code == 0
    for file, text in texts_in(folder):
        assert not [each for each in [*scene.secrets, "Bomber 4"] if each in text], file  # that was a trial
        if file.suffix == ".html":
            assert not re.search(r"<script|<form|<img src=x|csrf", text), file
            for link in re.findall(r' (?:href|src)="([^#"]+)', text):
                assert (folder / html.unescape(link)).is_file(), (file, link)
    for row in table(database):
        assert f'href="warrior-{row.warrior_id}.html"' in (folder / "index.html").read_text(encoding="utf-8")
    assert {"history.html", "matrix.html", "matches.csv", "sources.zip"} <= {
        each.name for each in folder.iterdir()
    }
    assert "not empty" in command(database, "hill", "export", "test", folder).stderr
    with database.read() as session:
        assert site_url(session, database.settings) == "https://hill.example"


def test_the_zip_of_published_sources_imports_again(database, client, tmp_path):
    make_hill(database)
    make_hill(database, "new")
    odd = redcode("../Zoë=1", "mov 0, 1").replace("Test", "=Zoë")
    fill(
        database,
        [bomber(1), odd, redcode("../Zoë=1", "jmp 0"), bomber(2, ";show off", ";show on")],
        publish=True,
    )
    fill(database, [bomber(3), bomber(4, ";show source", ";show off", "; hidden", ";show on")])
    (tmp_path / "hill.zip").write_bytes(client.get("/api/hills/test/sources.zip").data)
    done = command(
        database, "hill", "import", "new", tmp_path / "hill.zip", "--manifest", tmp_path / "hill.zip"
    )
    assert (done.exit_code, done.stderr) == (0, "")
    kept = {(row.name, row.author, row.age) for row in table(database) if row.is_open}
    assert len(kept) == 4 and {(row.name, row.author, row.age) for row in table(database, "new")} == kept
