import io

import pytest
from playwright.sync_api import expect

import mars
from testbed import widgets
from tests.support.hills import make_hill

site = widgets.site

FORM = """<form method="post" action="/echo">
<input type="hidden" name="csrf_token" value="{{ csrf_token() }}">
{{ editor("/api/check/94", source=text) }}<button>Send</button></form>"""
SOURCE = ";redcode\n;name Crème brûlée\n;assert 1\nloop mov.i #2*3, }1 ; go\n"
DROP = """(editor, bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "warrior.red"));
  editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def open_editor(page, site, source=""):
    site.show(FORM, text=source)
    page.goto(site.url)
    return page.get_by_role("status")


def sent_source(page):
    with page.expect_response("**/echo") as answer:
        page.get_by_role("button", name="Send").click()
    return answer.value.json()["source"].replace("\r\n", "\n")


def test_an_error_shows_at_its_line_until_it_is_mended(page, site):
    status = open_editor(page, site)
    page.locator(".CodeMirror").click()
    page.keyboard.insert_text(";assert 1\nbomb dat 0\nmov 1, bom")
    expect(status).to_have_text("1 error")
    expect(page.locator(".line-error")).to_contain_text("mov 1, bom")
    expect(page.locator(".problems")).to_contain_text("line 3")
    page.keyboard.type("b")
    expect(status).to_have_text("Assembles")
    expect(page.locator(".line-error")).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Send")).to_be_focused()
    assert sent_source(page).endswith("mov 1, bomb")


def test_modes_are_told_from_operators(page, site):
    open_editor(page, site, SOURCE)
    for kind, texts in {"label": ["loop"], "opcode": ["mov"], "modifier": [".i"], "mode": ["#", "}"]}.items():
        expect(page.locator(f".cm-{kind}")).to_have_text(texts)


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1", "utf-8-sig"])
def test_a_dropped_file_reads_the_same_in_any_encoding(page, site, encoding):
    status = open_editor(page, site)
    page.locator(".CodeMirror").evaluate(DROP, list(SOURCE.replace("\n", "\r\n").encode(encoding)))
    expect(status).to_have_text("Assembles")
    assert sent_source(page) == SOURCE


def test_a_file_that_is_too_big_leaves_the_text_alone(page, site):
    status = open_editor(page, site, SOURCE)
    expect(status).to_have_text("Assembles")
    big = {"name": "big.red", "mimeType": "text/plain", "buffer": b";" * (mars.MAX_SOURCE_BYTES + 1)}
    page.locator("[type=file]").set_input_files(big)
    expect(status).to_contain_text("Not opened: the file is over")
    assert sent_source(page) == SOURCE


def test_other_rules_check_the_text_again(page, site):
    status = open_editor(page, site, ";assert 1\nldp 0, 1")
    expect(status).to_have_text("Assembles")
    page.locator("[data-editor]").evaluate("root => root.dataset.checkUrl = '/api/check/94nop'")
    expect(status).to_contain_text("error")


def test_without_scripts_it_is_a_plain_field(browser, site):
    source = "\n;name </textarea>\njmp 0"
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        open_editor(page, site, source)
        expect(page.get_by_label("Redcode")).to_be_editable()
        assert sent_source(page) == source


@pytest.mark.parametrize("starter", [";redcode\n;assert 1\njmp 0\n\n", ";redcode\n;assert 1\njmp 0\nend\n"])
def test_code_that_will_not_fight_is_pointed_out(page, site, starter):
    pasted = "mov 0, 1\n" if "end" in starter else ";redcode\nmov 0, 1\n"
    expect(open_editor(page, site, starter + pasted)).to_have_text("Assembles, with 1 warning")
    expect(page.locator(".problems")).to_contain_text("line 5")


def test_a_warrior_in_a_markdown_fence_is_checked_at_its_own_lines(page, site):
    status = open_editor(page, site, "Here it is:\n```redcode\n;assert 1\njmp nowhere\n```\nGood luck!")
    expect(status).to_have_text("1 error")
    expect(page.locator(".line-error")).to_contain_text("jmp nowhere")


def test_a_check_takes_every_body_that_a_challenge_does(database, client):
    make_hill(database)
    source = ";assert 1\njmp nowhere\n"
    bodies = [
        {"json": {"source": source}},
        {"data": source.encode("utf-16")},
        {"data": source, "content_type": "application/x-www-form-urlencoded"},  # curl --data-binary
        {"data": {"source": source}},
        {"data": {"source": (io.BytesIO(source.encode()), "a.red")}},
    ]
    for body in bodies:
        assert [each["line"] for each in client.post("/api/hills/test/checks", **body).json["errors"]] == [2]


def test_what_is_neither_source_nor_a_text_file_is_refused(site):
    site.config["WTF_CSRF_ENABLED"] = False
    picture = {"file": (io.BytesIO(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"), "imp.png")}
    empty = {"file": (io.BytesIO(), "imp.red")}
    for request in [{"json": {}}, {"json": {"source": 1}}, {"data": picture}, {"data": empty}]:
        assert site.test_client().post("/api/check/94", **request).status_code == 422
