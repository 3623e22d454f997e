"""A certificate and a relay for the tests of transports."""

from contextlib import closing

import pytest

from tests.support import mail
from tests.support.hills import configure


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return mail.make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def trusted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    return certificate


@pytest.fixture
def relay(database):
    relay = mail.Relay()
    configure(database, **relay.settings, relay_tls="none")
    with closing(relay.socket):
        yield relay
