"""The client against a real server."""

import pytest

from hillclient import Client, RefusedError, client
from testbed.servers import running_server
from tests.support.hills import bomber, make_hill


def test_the_client_joins_pages_and_reads_refusals(database, monkeypatch):
    for key in ("first", "second", "third", "paged"):
        make_hill(database, key=key)
    monkeypatch.setattr(client, "PAGE_ROWS", 2)
    with running_server(database.settings.data) as server, Client(server.url) as hill:
        sent = [hill.submit("paged", bomber(number)) for number in range(6)]
        *_, report = hill.watch(sent[-1]["id"])
        assert (len(report["opponents"]), len(hill.hills())) == (5, 4)
        with pytest.raises(RefusedError) as refusal:
            hill.load_file(sent[0]["warrior_id"])
    assert (refusal.value.status, refusal.value.is_passing) == (403, False)
