import pytest

from hill.errors import InvalidError
from hill.queue.broker import QUEUE
from hill.settings import Settings
from testbed import needs
from testbed.backends import free_port
from testbed.certificates import self_signed_certificate
from testbed.processes import started
from worker.connecting import connect_broker


@pytest.fixture(scope="module")
def redis_with_tls(tmp_path_factory):
    """Its port and its certificate, which is self-signed and for localhost."""
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    certificate, key = self_signed_certificate(folder)
    command = [needs.program("redis-server"), "--bind", "127.0.0.1", "--port", "0", "--save", ""]
    command += ["--tls-port", str(port), "--tls-auth-clients", "no"]
    command += ["--tls-cert-file", certificate, "--tls-key-file", key]
    with started(folder, command, cwd=folder) as server:
        server.says("Ready to accept")
        yield port, certificate


def connect(url):
    return connect_broker(Settings(broker_url=url), must_answer=False)


def test_an_unknown_authority_is_refused(redis_with_tls):
    port, _ = redis_with_tls
    with pytest.raises(InvalidError, match=r"verify failed: self.signed"):
        connect(f"rediss://localhost:{port}/0")


def test_another_hosts_certificate_is_refused(redis_with_tls):
    port, certificate = redis_with_tls
    with pytest.raises(InvalidError, match=r"verify failed: .*mismatch"):
        connect(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")


@pytest.mark.parametrize("query", ["", "?ssl_ca_certs={certificate}"])
def test_a_trusted_certificate_is_accepted(redis_with_tls, monkeypatch, query):
    port, certificate = redis_with_tls
    if not query:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))  # as if the system trusted it
    broker = connect(f"rediss://localhost:{port}/0" + query.format(certificate=certificate))
    broker.wake(2)
    with broker.app.connection_for_write() as connection:
        assert connection.default_channel.queue_purge(QUEUE) == 2
