import re
from pathlib import Path

import pytest

from hill.errors import InvalidError
from hill.settings import ENV_PREFIX, Settings, load_settings

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "configuration.md"
ROW = re.compile(rf"^\| `{ENV_PREFIX}(\w+)` \| (.*?) \|", re.MULTILINE)


def test_the_manual_has_one_row_for_each_setting():
    documented = [name.lower() for name, _ in ROW.findall(MANUAL.read_text())]
    assert sorted(documented) == sorted(Settings.model_fields)


def test_a_default_that_the_manual_quotes_is_the_default(monkeypatch):
    defaults = load_settings()
    for name, cell in ROW.findall(MANUAL.read_text()):
        if quoted := re.fullmatch("`([^`]+)`", cell):
            monkeypatch.setenv(ENV_PREFIX + name, quoted[1])
    assert load_settings().model_dump() == defaults.model_dump()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("PUBLIC_URL", "hill.example.org"),
        ("PUBLIC_URL", "https://example.org/core war"),
        ("PUBLIC_URL", "https://example.org/corewar?page=1"),
        ("WORKER_CORES", "0"),
        ("CLASSIC_HILLS", "nano, nanno"),
        ("TRUSTED_PROXY", "nginx"),
        ("LOG_LEVEL", "loud"),
        ("METRICS_TOKEN", "hunter2"),
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "mysql://hill:hunter2@localhost/hill"),
        ("DATABASE_URL", "postgresql://hill:hunter2/hill"),
        ("DATABASE_URL", "postgresql://hill:p@hunter2@localhost/hill"),
        ("BROKER_URL", "amqp://hill:hunter2@localhost"),
        ("BROKER_URL", "redis://hill:hunter2/0"),
        ("DATABSE_URL", "postgresql://hill:hunter2@localhost/hill"),
    ],
)
def test_a_wrong_setting_names_itself_and_shows_no_password(monkeypatch, name, value):
    monkeypatch.setenv(ENV_PREFIX + name, value)
    with pytest.raises(InvalidError, match=f"^{ENV_PREFIX}{name}") as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)


def test_an_unknown_variable_is_pointed_out(monkeypatch, caplog):
    monkeypatch.setenv("COREHILL_REDIS", "redis://localhost")
    load_settings()
    assert "COREHILL_REDIS is not a setting" in caplog.text


def test_the_variables_that_kubernetes_sets_for_services_change_nothing(monkeypatch, caplog):
    defaults = load_settings()
    for service in ("COREHILL", "COREHILL_WEB", "COREHILL_SMTP", "COREHILL_MAIL"):
        for name in ("PORT", "PORT_8000_TCP"):
            monkeypatch.setenv(f"{service}_{name}", "tcp://192.0.2.1:8000")
        for name in ("SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_8000_TCP_PORT"):
            monkeypatch.setenv(f"{service}_{name}", "8000")
    assert (load_settings().model_dump(), caplog.text) == (defaults.model_dump(), "")


def test_a_hosting_services_name_for_postgresql_is_understood():
    assert load_settings(database_url="postgres://a:b@db/hill").database_url == "postgresql://a:b@db/hill"
