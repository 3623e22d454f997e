"""Builders for tests of the mail gateway: messages, a relay, and a mailbox."""

import asyncio
import base64
import email
import email.policy
import getpass
import grp
import mailbox
import os
import pwd
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from email.message import EmailMessage
from email.utils import make_msgid
from pathlib import Path

from aiosmtpd.smtp import SMTP, AuthResult

from hill.mail.gateway import receive
from hill.mail.sending import maildir_of, send_due
from hill.storage.models.base import utc_now
from testbed import needs
from testbed.backends import free_port
from testbed.servers import wait_until
from tests.support.hills import work_off

HILL, ANN, BOB = "hill@localhost", "ann@example.org", "bob@example.org"
LOGIN, PASSWORD = "hill", "mailbox-secret"


def message(text="", sender=ANN, subject="my warrior", headers=(), **content):
    built = EmailMessage(email.policy.SMTP)
    usual = {"From": sender, "To": HILL, "Subject": subject, "Message-ID": make_msgid(domain="example.org")}
    for name, value in (usual | dict(headers)).items():
        built[name] = value
    built.set_content(text, **content)
    return built


def attach(built, data, filename="warrior.red"):
    data = data.encode() if isinstance(data, str) else data
    built.add_attachment(data, "application", "octet-stream", filename=filename)
    return built


def for_hill(source, options=""):
    return source.replace(";redcode", f";redcode-test {options}".strip(), 1)


def parsed(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def take_maildir(folder):
    """Removes and returns what was sent, in order."""
    if not (folder / "new").is_dir():
        return []
    box = mailbox.Maildir(folder)
    keys = sorted(box.keys(), key=lambda key: int(key.split(".")[1].partition("Q")[2]))
    taken = [parsed(box.get_bytes(key)) for key in keys]
    for key in keys:
        box.remove(key)
    return taken


def sent(database):
    """Fight what is queued, and return all that goes out."""
    work_off(database)
    while send_due(database, utc_now()):
        pass
    return take_maildir(maildir_of(database.settings))


def exchange(database, text, **options):
    """Mail a text to the hill, and return the texts of all that goes out."""
    receive(database, message(text, **options).as_bytes())
    return [each.get_content() for each in sent(database)]


def make_certificate(folder):
    """Returns the files of a certificate for 127.0.0.1 and of its key."""
    files = folder / "certificate.pem", folder / "key.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    command = [needs.program("openssl"), *options.split(), *names, "-out", files[0], "-keyout", files[1]]
    subprocess.run(command, check=True, capture_output=True)
    return files


class Relay:
    """A real SMTP server. It holds its port from the start, but refuses connections until it is up."""

    def __init__(self):
        self.messages, self.refusals, self.accepts_token = [], {}, lambda token: False
        self.socket = socket.socket()
        self.socket.bind(("127.0.0.1", 0))
        self.settings = {"relay_host": "127.0.0.1", "relay_port": self.socket.getsockname()[1]}

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def auth_XOAUTH2(self, server, arguments):  # noqa: N802
        login = re.fullmatch("user=(.+)\1auth=Bearer (.+)\1\1", base64.b64decode(arguments[1]).decode())
        if login[1] == HILL and self.accepts_token(login[2]):
            return AuthResult(success=True)
        await server.challenge_auth('{"status": "401"}')  # as Gmail does
        return AuthResult(success=False, handled=False)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.messages.append(parsed(envelope.content))
        return "250 OK"

    @contextmanager
    def up(self, certificate=None, implicit_tls=False):
        """With a certificate it demands TLS and a login."""
        options, context = {}, None
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            context.load_cert_chain(*certificate)
            starttls = {"tls_context": context, "require_starttls": True, "auth_required": True}
            options = {"auth_require_tls": False} if implicit_tls else starttls
        loop = asyncio.new_event_loop()
        serve = loop.create_server(
            lambda: SMTP(self, hostname="relay", loop=loop, authenticator=_check_login, **options),
            sock=self.socket,
            ssl=context if implicit_tls else None,
        )
        server = loop.run_until_complete(serve)
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield self
        finally:
            wait_until(lambda: not asyncio.all_tasks(loop))
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            server.close()
            loop.close()


def _check_login(server, session, envelope, mechanism, given):
    return AuthResult(success=tuple(given) == (LOGIN.encode(), PASSWORD.encode()), handled=False)


DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{certificate}
ssl_key = <{key}
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
auth_failure_delay = 0
mail_location = maildir:{folder}/mail/%u
{logins}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = 0
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


BY_PASSWORD = f"passdb {{\n driver = static\n args = password={PASSWORD}\n}}"
BY_TOKEN = "auth_mechanisms = xoauth2\npassdb {{\n driver = oauth2\n args = {folder}/oauth2\n}}"


@contextmanager
def running_dovecot(certificate, introspection_url=None):
    """Gives the port of an IMAP server with TLS. Names log in with PASSWORD or, given a URL, by OAuth."""
    program = needs.program("dovecot", also_in=["/usr/sbin"])
    user = "nobody" if os.geteuid() == 0 else getpass.getuser()  # it will not serve mail as root
    group, port = grp.getgrgid(pwd.getpwnam(user).pw_gid).gr_name, free_port()
    with tempfile.TemporaryDirectory() as name:  # pytest's folders are closed to other users
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        shutil.chown(folder / "mail", user)
        (folder / "oauth2").write_text(
            f"introspection_mode = post\nintrospection_url = {introspection_url}\n"
        )
        logins = BY_TOKEN.format(folder=folder) if introspection_url else BY_PASSWORD
        values = {"certificate": certificate[0], "key": certificate[1], "logins": logins}
        (folder / "conf").write_text(
            DOVECOT.format(folder=folder, user=user, group=group, port=port, **values)
        )
        process = subprocess.Popen([program, "-F", "-c", folder / "conf"])

        def has_started():
            assert process.poll() is None, "dovecot has stopped"
            return (folder / "log").exists() and "starting up" in (folder / "log").read_text()

        try:
            wait_until(has_started)
            yield port
        finally:
            process.terminate()
            process.wait()
