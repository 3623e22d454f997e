"""Every target here is a server of the test's own, on this machine."""

import json
import logging
import random
import re
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.slack import NotifySlack

from corehill.finishing_challenges import working_meanwhile
from hill.errors import ConflictError, InvalidError
from hill.koth.admin import change_terms, erase_texts, remove_warrior
from hill.notices import outbox
from hill.notices.sending import send_notices
from hill.notices.targets import add_target, list_targets
from hill.notices.wording import inert
from hill.storage.models.base import utc_now
from testbed.servers import wait_until
from tests.support.hills import account_at, challenge, fill, imp, loser, make_hill, names, redcode, work_off
from tests.support.imports import arrive, close
from tests.support.routes import browser_of, hidden_fields, make_account

SECRET = "secret0token"


class Chat(BaseHTTPRequestHandler):
    """Takes a message as a webhook, Discord, Slack or a Matrix home server would."""

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        if "silent" in self.path:
            self.server.is_holding.set()
            self.server.may_answer.wait(30)
        elif self.server.status == 200 and ("_matrix" not in self.path or "/send/" in self.path):
            self.server.messages.append(json.loads(body))
        self.send_response(self.server.status)
        self.end_headers()
        matrix = {"room_id": "!room:localhost", "user_id": "@hill:localhost", "event_id": "$1"}
        self.wfile.write(json.dumps(matrix).encode() if "_matrix" in self.path else b"ok")

    do_GET = do_POST = do_PUT = answer  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def chat(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.messages, server.status = [], 200
        server.is_holding, server.may_answer = threading.Event(), threading.Event()
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"json://{server.host}/{SECRET}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://{server.host}/discord")
        monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{server.host}/slack")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def send_all(database, later=timedelta()):
    while threads := send_notices(database, utc_now() + later):
        for thread in threads:
            thread.join()


def told(database, chat, **when):
    """The lines that have arrived since the last call, without their links."""
    send_all(database, **when)
    lines = [line.split(" http")[0] for each in chat.messages for line in each["message"].splitlines()]
    chat.messages.clear()
    return lines


def states(database):
    with database.read() as session:
        return [(each.waiting, each.failures) for each in list_targets(session)]


@pytest.mark.both_databases
def test_kings_and_entrants_are_told_and_nothing_else(database, chat):
    hill = make_hill(database, size=2)
    make_hill(database, "other")
    add_target(database, chat.url, hill_key="test")
    challenge(database, loser(1))
    king = challenge(database, imp(1), identity=account_at(database, "home", name="Ann"))
    challenge(database, imp(2))
    challenge(database, loser(2))
    challenge(database, imp(3), trial=True)
    challenge(database, imp(4), "other")
    assert told(database, chat) == [
        "New king on test: Loser 1 by Test",
        "New king on test, from the account Ann: Imp 1 by Test",
        "New at rank 2 on test: Imp 2 by Test",
    ]
    with database.write() as session:
        remove_warrior(session, king.warrior.warrior_id, True)
    work_off(database)
    assert told(database, chat) == ["New king on test: Imp 2 by Test"]
    with database.write() as session:
        change_terms(session, hill.id, hill.terms.changed(rounds=3, permute=False), True)
    work_off(database)
    assert told(database, chat) == []


def test_an_import_tells_only_of_its_king(database, chat):
    make_hill(database)
    add_target(database, chat.url)
    for source in (loser(1), imp(1), loser(2)):
        arrive(database, source)
    close(database)
    work_off(database)
    assert told(database, chat) == ["New king on test: Imp 1 by Test"]


def test_a_target_can_ask_for_kings_only_and_an_erased_name_is_not_sent(database, chat):
    make_hill(database)
    add_target(database, chat.url, kings_only=True)
    rude, *_ = fill(database, [loser(1), imp(1), loser(2)])
    with database.write() as session:
        erase_texts(session, rude.warrior.id, True)
    assert told(database, chat) == ["New king on test: Imp 1 by Test"]


@pytest.mark.parametrize(
    "url",
    [
        f"https://discord.com/api/webhooks/{'1' * 18}/{SECRET * 5}",
        f"https://hooks.slack.com/services/T0000000/B0000000/{SECRET}",
        f"matrix://{SECRET}@HOST/#room?discovery=no&e2ee=no",
        f"json://HOST/{SECRET}",
    ],
)
def test_a_name_mentions_and_formats_nothing_on_any_service(database, chat, url):
    make_hill(database)
    add_target(database, url.replace("HOST", chat.host))
    challenge(database, redcode("Zoë @everyone <!here> **b** [a](http://a.org) :x:", "jmp 0"))
    send_all(database)
    (message,) = [json.dumps(each, ensure_ascii=False) for each in chat.messages]
    assert "Zoë" in message and "/warriors/1" in message
    assert not [each for each in ("@everyone", "<!", "**", "](", "a.org", ":x:") if each in message]


def test_no_text_keeps_a_sign_that_a_chat_acts_on():
    rng = random.Random(1)
    for _ in range(500):
        text = "".join(rng.choices("@#*_~`|<>[]\\/:&.ab1 \n\r\u202e\u200b\0", k=20))
        assert not re.search(r"[@#*_~`|<>\[\]\\/:&\n\r\u202e\u200b\0]|\w\.[ab]", inert(text)), text
    assert inert("O'Neil's Dwarf v1.2 (A. K.)") == "O'Neil's Dwarf v1.2 (A. K.)"


def test_a_silent_target_delays_no_ranking_and_no_other_target(database, chat):
    make_hill(database)
    add_target(database, f"json://{chat.host}/silent?rto=60")
    add_target(database, chat.url)
    challenge(database, loser(1))
    silent, working = send_notices(database, utc_now())
    working.join()
    wait_until(chat.is_holding.is_set)
    challenge(database, imp(1))
    assert names(database) == ["Imp 1", "Loser 1"]
    assert len(told(database, chat)) == 2
    assert silent.is_alive()
    chat.may_answer.set()
    silent.join()


def test_a_failure_is_tried_again_later_and_logs_no_secret(database, chat, caplog):
    caplog.set_level(logging.INFO)
    make_hill(database)
    add_target(database, chat.url)
    challenge(database, imp(1))
    chat.status = 500
    assert (told(database, chat), states(database)) == ([], [(1, 1)])
    assert "Target 1 did not take" in caplog.text
    assert SECRET not in caplog.text and "127.0.0.1" not in caplog.text
    chat.status = 200
    assert told(database, chat) == []
    assert len(told(database, chat, later=outbox.FIRST_RETRY)) == 1
    assert states(database) == [(0, 0)]
    challenge(database, imp(2))
    assert (told(database, chat, later=outbox.KEEP), states(database)) == ([], [(0, 0)])


def test_a_bad_address_is_refused_and_not_quoted(database, chat):
    for url in ("", SECRET, "json://", "json://[x", f"http://{chat.host}/{SECRET}", f"{chat.url} {chat.url}"):
        with pytest.raises(InvalidError) as refusal:
            add_target(database, url)
        assert SECRET not in str(refusal.value)
    for query in ("template=x", "a=b&%54emplate=x", "a=b;template=x"):
        with pytest.raises(InvalidError, match="template"):
            add_target(database, f"{chat.url}?{query}")
    add_target(database, chat.url)
    with pytest.raises(ConflictError):
        add_target(database, f" {chat.url}\n")


def test_only_an_operator_sets_targets_and_none_is_shown_whole(database, chat):
    page, api = "/operator/notices", "/api/notice-targets"
    player = browser_of(database, make_account(database, "Player"))
    assert player.post(page, data={"url": chat.url}).status_code == 403
    assert player.post(api, json={"url": chat.url}).status_code == 403

    operator = browser_of(database, make_account(database, "Operator", operator=True))
    form = hidden_fields(operator.get(page).text) | {"url": chat.url, "label": "Lobby"}
    del form["idempotency_key"]
    answers = [
        operator.post(page, data=form, follow_redirects=True),
        operator.post(page, data=form),
        operator.post(api, json={"url": f"{chat.url}/2", "kings_only": True}),
        operator.post(api, json={"url": chat.url, "hill": 1}),
        operator.post(f"{page}/1/test", follow_redirects=True),
        operator.post(f"{api}/1/test"),
        operator.get(api),
        operator.post(f"{page}/1/delete"),
        operator.delete(f"{api}/2"),
    ]
    assert [each.status_code for each in answers] == [200, 409, 201, 422, 200, 204, 200, 409, 409]
    assert not [each for each in answers if SECRET in each.text or chat.host in each.text]
    assert told(database, chat) == ["This is a test from Corehill. News of its hills will arrive here."]
    assert operator.post(f"{page}/1/delete", data=hidden_fields(answers[7].text)).status_code == 303
    assert operator.delete(f"{api}/2", json={"confirm": True}).status_code == 204
    assert states(database) == []


def test_matrix_gets_only_notices_which_alert_nobody(database, chat):
    make_hill(database)
    url = f"matrix://{SECRET}@{chat.host}/#room?discovery=no&e2ee=no"
    add_target(database, url)
    with pytest.raises(InvalidError, match="could alert"):
        add_target(database, f"{url}&mode=slack")
    challenge(database, imp(1))
    send_all(database)
    assert [each["msgtype"] for each in chat.messages] == ["m.notice"]


def test_a_command_that_ranks_ends_only_when_its_notice_is_out(database, chat):
    make_hill(database)
    add_target(database, f"json://{chat.host}/silent")
    challenge(database, imp(1))
    with working_meanwhile(database):
        wait_until(chat.is_holding.is_set)
        threading.Timer(1.5, chat.may_answer.set).start()
    assert states(database) == [(0, 0)]
