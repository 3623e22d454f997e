"""The client against a real server."""

import socket

import pytest
from werkzeug import Response

from hill.web.app import create_app
from hillclient import Client, RefusedError, client
from testbed.servers import running_server, serving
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


@pytest.mark.parametrize("proxy_status", [None, "502 Bad Gateway"])
def test_a_write_whose_answer_is_lost_is_sent_again_and_done_once(database, monkeypatch, proxy_status):
    make_hill(database)
    monkeypatch.setattr(client, "RESEND_SECONDS", 0)
    app, answers = create_app(database), []

    def lose_the_first_answer(environ, start_response):
        answers.append(Response.from_app(app, environ, buffered=True))
        if len(answers) > 1:
            return answers[-1](environ, start_response)
        if proxy_status is None:
            environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        return Response(status=proxy_status)(environ, start_response)

    with serving(lose_the_first_answer) as url, Client(url) as hill:
        accepted = hill.submit("test", bomber(1), trial=True)
    assert [each.json for each in answers] == [accepted, accepted]
