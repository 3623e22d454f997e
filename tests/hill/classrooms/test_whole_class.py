"""A class with every mishap, from its roster to its gradebook: in Chromium, through nginx, from elsewhere."""

import socket
import socketserver
import threading
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from testbed.backends import free_port
from testbed.processes import running
from testbed.servers import PATIENCE_SECONDS, corehill, wait_until
from tests.support.classrooms import rows_by_id, worksheet, worksheet_marks, zipped
from tests.support.deployments import proxying
from tests.support.hills import loser, redcode
from tests.support.routes import PASSWORD, make_account

SCHOOL, PATH = "127.0.0.2", "/corewar"
STARTER = redcode("Starter", "dat 0, 0")
ROSTER = [("Ann Lee", ""), ("Bo Ström", ""), ("Cy Late", ""), ("Di Team", ""), ("Ed Team", "")]
ROSTER += [("Flo Moodle", ""), ("Gus Copier", ""), ("Hal Absent", "")]


def sitter(name):
    """It never dies and never attacks, so it beats only warriors that die by themselves."""
    return redcode(name, "jmp 0")


@contextmanager
def from_the_school(port, nginx_port):
    """Pass connections on from another loopback address, since a browser cannot choose its own."""

    def pour(source, sink):
        with suppress(OSError):
            while data := source.recv(2**16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", nginx_port), source_address=(SCHOOL, 0)) as onward:
                for end in (onward, self.request):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=pour, args=(self.request, onward), daemon=True).start()
                pour(onward, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", port), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield
        finally:
            relay.shutdown()


class Tab:
    """A browser tab, driven by what a person reads on it."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.on("dialog", lambda question: question.accept())

    def open(self, url):
        self.page.goto(url)
        return self

    def press(self, label):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=label).click()
        return self

    def follow(self, label):
        with self.page.expect_navigation():
            self.page.get_by_role("main").get_by_role("link", name=label, exact=True).first.click()
        return self

    def fill(self, label, text):
        self.page.get_by_label(label).first.fill(text)
        return self

    def attach(self, label, data):
        self.page.get_by_label(label).set_input_files({"name": "file", "mimeType": "", "buffer": data})
        return self

    def write(self, source):
        self.page.locator(".CodeMirror").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        return self

    def sees(self, text):
        expect(self.page.get_by_role("main")).to_contain_text(text, timeout=PATIENCE_SECONDS * 1000)
        return self

    def lacks(self, text):
        assert text not in self.page.get_by_role("main").inner_text()
        return self

    def agrees_to(self, loss):
        return self.sees(loss).press("Yes, go on")

    def download(self, role, label):
        with self.page.expect_download() as begun:
            self.page.get_by_role(role, name=label, exact=True).click()
        return begun.value.path()

    def text_of(self, selector):
        return self.page.locator(selector).inner_text()


@pytest.fixture
def school(database, browser, tmp_path):
    """The site's address, and a way to switch on one more computer."""
    make_account(database, "Teacher", operator=True)
    port, web_port, nginx_port, faults = free_port(), free_port(), free_port(), []
    url = f"https://school.localhost:{port}{PATH}"  # Chromium takes every such name for loopback
    command = ["serve", "--data", database.settings.data, "--port", web_port]
    settings = {"public_url": url, "trusted_proxy": "127.0.0.1", "classic_hills": "none", "evolver": False}
    with ExitStack() as stack:
        server = stack.enter_context(running(tmp_path, *command, **settings))
        server.says("is serving")
        stack.enter_context(proxying(tmp_path, web_port, nginx_port, PATH))
        wait_until((tmp_path / "nginx.pid").exists)
        stack.enter_context(from_the_school(port, nginx_port))

        def computer():
            context = stack.enter_context(browser.new_context(ignore_https_errors=True, timezone_id="UTC"))
            context.set_default_timeout(PATIENCE_SECONDS * 1000)
            context.on("weberror", lambda error: faults.append(error.error.stack))
            return context

        yield SimpleNamespace(url=url, computer=computer)
    assert not faults and "Traceback" not in server.log.read_text()
    assert {line.split()[1] for line in (tmp_path / "corehill.log").read_text().splitlines()} == {SCHOOL}


def set_up(school, teacher):
    teacher.open(f"{school.url}/classes/new").fill("Name", "Teacher").fill("Password", PASSWORD).press(
        "Sign in"
    )
    teacher.page.get_by_label("nano").check()
    teacher.fill("Title", "Systems").fill("Rounds in a match", "4").press("Create").lacks(
        "Only this computer"
    )
    school.code, school.commitment = (
        teacher.text_of(f"[data-{name}]") for name in ("join-code", "commitment")
    )
    teacher.follow("Students").attach("Roster", b"ID,Name\ns1,Ann\ns2," + b"x" * 200).press("Import").sees(
        "Line 3"
    )
    teacher.attach("Roster", worksheet(ROSTER)).press("Import")
    links = rows_by_id(teacher.download("link", "Download the personal links").read_bytes())
    school.links = {row["name"].split()[0]: row["link"] for row in links.values()}
    teacher.follow("Opponents and marks").write(STARTER).page.get_by_label("Use").select_option(
        "starter code"
    )
    teacher.press("Add the warrior")
    teacher.open(school.links["Bo"]).sees("changes nothing for the student").press("Continue as Bo")
    school.home = teacher.page.url.removesuffix("/me")


def join(school, tab, student_id):
    return (
        tab.open(f"{school.url}/join")
        .fill("Join code", school.code)
        .fill("Student ID", student_id)
        .press("Join")
    )


def work(school, teacher):
    lab = school.computer()
    tab = Tab(lab).open(school.links["Hal"]).press("Continue as Hal")
    tab.write(sitter("Unsent")).press("Practise")
    teacher.open(f"{school.home}/settings").fill("Rounds in a match", "6").press("Save")
    tab.open(f"{school.home}/me").sees("The rules have changed").sees(";name Unsent")
    tab.write(sitter("Forged")).press("Hand it in")  # Hal has walked away, and someone else sits down
    teacher.follow("Students").follow("Hal Absent").press("Replace the link").agrees_to("stop counting")
    teacher.follow("Forged").press("No, someone else sent it").sees("disowned")
    join(school, tab, "s1").write(loser()).press("Hand it in").press("Sign out")  # a classmate, as Ann

    tab.open(school.links["Ann"]).press("Continue as Ann").write(f"{STARTER}\n{sitter('Anns')}")
    tab.sees("second ;redcode").lacks("Assembles").press("Hand it in").sees("would not fight")
    tab.write(sitter("Anns")).press("Hand it in").sees("What will fight").sees("JMP.B").follow("Your warrior")
    tab.follow("nano").write(redcode("Draft", "dat 1, 1")).press("Practise").sees("Practice: Draft")
    tab.follow("tiny").sees(";name Anns").write(loser(1))

    other = join(school, Tab(lab), "s8")  # Bo mistypes his ID, while Ann's desk is still open
    with tab.page.expect_navigation():
        tab.page.evaluate("document.querySelector('textarea').form.requestSubmit()")
    tab.sees("This warrior was not taken").page.close()
    other.page.get_by_text("Correct the ID or name").click()
    other.fill("ID", "s2").fill("Name", "Bo Ström").press("Correct").write(sitter("Bos")).press("Hand it in")
    other.open(school.links["Bo"]).press("Yes, it was me").sees("Bos")

    other.open(school.links["Gus"]).press("Continue as Gus").write(sitter("Copy")).press("Hand it in")
    other.open(school.links["Di"]).press("Continue as Di").write(loser(2)).press("Hand it in")
    join(school, other, "s5")
    teams = b"ID,Name,Team\ns4,Di Team,Pair\ns5,Ed Team,Pair"
    teacher.open(f"{school.home}/students").attach("Roster", teams).press("Import")
    other.open(f"{school.home}/me").lacks("Loser 2")
    teacher.follow("Di Team").press("Grant").sees("Gave Di Team (s4), Ed Team (s5) until").press("Withdraw")
    return other


def close(school, teacher, student):
    old_settings = Tab(teacher.page.context).open(f"{school.home}/settings")
    teacher.follow("Overview").page.get_by_role("button", name="End it now").focus()
    student.open(school.links["Cy"]).press("Continue as Cy").write(sitter("Cys"))
    teacher.sees("Joined6")  # so the page has refreshed itself
    expect(teacher.page.get_by_role("button", name="End it now")).to_be_focused()
    teacher.press("End it now").agrees_to("deadline becomes this moment")
    student.press("Hand it in").sees("arrived after the deadline")
    teacher.sees("See the results").sees("no grades until").sees("Late, so the mark is 0 (1): Cy Late")

    teacher.follow("To confirm").sees("Ann Lee has joined already").page.get_by_text("Tick all").click()
    teacher.press("Confirm the ticked").sees("Confirmed Ed Team (s5).")
    teacher.page.get_by_role("checkbox", name="Ann Lee").check()
    teacher.press("Remove the ticked").agrees_to("Ann Lee (s1) is removed")
    download = zipped({"Flo Married_77_assignsubmission_file/mine.red": sitter("Flos")})
    teacher.follow("Students").attach("Course system's download", download).press("Take the entries")
    teacher.fill("Whose is", "s6").press("Settle these files").follow("Overview")
    teacher.press("Release results").agrees_to("Late, so the mark is 0: Cy Late (s3)")

    old_settings.page.get_by_label("Time zone").select_option("Asia/Tokyo")
    old_settings.press("Save").sees("Saved").sees("results out").page.close()
    teacher.follow("Students").follow("Gus Copier").fill("Reason", "Copied").press("Disqualify")
    teacher.agrees_to("The results are out").fill("Team", "Pair").press("Save").sees("extends to Di Team")
    teacher.open(f"{school.home}/overview").sees("Download the grades")
    teacher.follow("Record").sees("Gus Copier (s7) 100.00 → 0.00")


@pytest.mark.both_databases
def test_a_class_with_every_mishap_gets_the_right_marks(database, school):
    teacher = Tab(school.computer())
    set_up(school, teacher)
    student = work(school, teacher)
    close(school, teacher, student)

    grades = rows_by_id(teacher.follow("Overview").download("link", "Download the grades").read_bytes())
    bundle = teacher.follow("Results").download("link", "Bundle")
    assert len(teacher.download("link", "Matches").read_text("utf-8").splitlines()) > 4
    teacher.follow("Overview").page.get_by_text("Fill in Moodle's").click()
    teacher.attach("Gradebook file", worksheet(ROSTER)).press("Download it with the marks")
    gradebook = teacher.sees("No entry, so the mark is 0: Hal Absent").download("button", "Yes, go on")
    student.open(school.links["Ann"]).press("Continue as Ann")

    # Three sitters share first place, and the team's warrior, which dies at once, is last.
    assert list(worksheet_marks(gradebook.read_bytes()).values()) == [100, 100, 0, 50, 50, 100, 0, 0]
    assert student.text_of("[data-mark]") == "100"
    assert [row["warrior"] or row["status"] for row in grades.values()] == [
        *("Anns", "Bos", "late", "Loser 2", "Loser 2", "Flos", "disqualified", "sent nothing")
    ]
    assert teacher.open(f"{school.home}/copy").page.get_by_label("Title").input_value() == ""
    assert corehill("tournament", "reproduce", bundle, "--commitment", school.commitment).returncode == 0
