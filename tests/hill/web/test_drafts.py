"""Typed code comes back to whoever typed it, and to nobody else. In Chromium and Firefox."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from hill.storage.models import Account
from hill.web.app import create_app
from testbed.servers import serving
from tests.support import tabs
from tests.support.classrooms import open_class
from tests.support.hills import make_hill
from tests.support.routes import PASSWORD, make_account

tab, firefox, caching_chromium = tabs.tab, tabs.firefox, tabs.caching_chromium

TYPED = "mov nowhere, 1 "  # it does not assemble
SUBMIT = "/hills/test/submit"


@pytest.fixture
def site(database):
    make_hill(database)
    with serving(create_app(database)) as url:
        yield url


def type_code(tab, text=TYPED):
    tab.wait_for("(document.querySelector('.CodeMirror textarea').focus(), true)")
    tab.type_keys(text)
    expect_code(tab, text)


def expect_code(tab, text=TYPED):
    """It must be both in sight and in the field that is sent."""
    tab.wait_for(
        f"document.querySelector('[data-editor] [data-part=source]').value.includes({text!r}) && "
        f"document.querySelector('.CodeMirror-code').textContent.includes({text.strip()!r})"
    )


def expect_no_trace(tab):
    fields = "[...document.querySelectorAll('textarea')].map((each) => each.value)"
    tab.wait_for(
        "document.readyState == 'complete' && !document.body.hidden && "
        f"!(document.body.textContent + {fields} + Object.values(localStorage)).includes('nowhere')"
    )


def sign_in(tab, name):
    tab.fill(name=name, password=PASSWORD)
    tab.click("main form button")


def join(tab, site, lesson, student_id):
    tab.go(f"{site}{lesson.url}/link?key={lesson.token(student_id)}")
    tab.click("main form button")


@pytest.mark.parametrize("path", [SUBMIT, "/playground"])
def test_a_draft_survives_back_reload_links_and_signing_in(tab, site, database, path):
    make_account(database, "Ada")
    tab.go(site + path)
    type_code(tab)
    tab.run("document.body.dataset.kept = 1")
    tab.click("nav a[href='/learn']")
    tab.back()
    assert tab.run("document.body.dataset.kept"), "the back/forward cache is off"
    expect_code(tab)
    tab.reload()
    expect_code(tab)
    tab.click("nav a[href^='/sign-in']")
    sign_in(tab, "Ada")
    expect_code(tab)
    tab.click("nav a[href='/learn']")
    tab.back()
    expect_code(tab)
    tab.press("[data-part=discard]")
    expect_no_trace(tab)


def test_an_older_page_from_the_cache_shows_the_newest_text(tab, site):
    tab.go(site + SUBMIT)
    type_code(tab)
    tab.go(site + "/learn")
    tab.go(site + SUBMIT)
    type_code(tab, "newer ")
    tab.back()
    tab.back()
    expect_code(tab, "newer ")


def test_two_tabs_keep_their_own_texts(page, site):
    def typed_in(each, text):
        each.goto(site + SUBMIT)
        each.locator(".CodeMirror").click()
        each.keyboard.type(text)
        return each

    first, second = typed_in(page, "one"), typed_in(page.context.new_page(), " two")
    for each, text in [(first, "one"), (second, "one two")]:
        each.reload()
        expect(each.locator("[name=source]")).to_have_value(text)


def test_a_refused_warrior_survives_a_link_and_a_reload(tab, site):
    tab.go(site + SUBMIT)
    type_code(tab)
    tab.click("main form button.primary")
    type_code(tab, "newer ")
    tab.click("nav a[href='/learn']")
    tab.back()
    expect_code(tab, "newer " + TYPED)
    tab.reload()
    expect_code(tab, "newer " + TYPED)


VALID = "nowhere jmp nowhere "


def test_an_accepted_challenge_leaves_no_draft_even_after_back(tab, site):
    tab.go(site + SUBMIT)
    type_code(tab, VALID)
    tab.click("main form button.primary")
    expect_no_trace(tab)
    tab.back()
    tab.wait_for("document.querySelector('.CodeMirror') != null")
    expect_no_trace(tab)
    tab.go(site + SUBMIT)
    expect_no_trace(tab)


def test_a_trial_keeps_the_draft(tab, site):
    tab.go(site + SUBMIT)
    type_code(tab, VALID)
    tab.click("main form button[name=trial]")
    tab.go(site + SUBMIT)
    expect_code(tab, VALID)


def test_a_double_click_drops_the_sent_draft_and_no_other_tabs(page, site):
    other = page.context.new_page()
    for each, text in [(other, "unsent"), (page, VALID)]:
        each.goto(site + SUBMIT)
        each.locator(".CodeMirror").click()
        each.keyboard.press("ControlOrMeta+a")
        each.keyboard.type(text)
    page.locator("main form button.primary").dblclick()
    page.wait_for_url("**/challenges/*")
    for each, text in [(page, ""), (other, "unsent")]:
        each.goto(site + SUBMIT)
        expect(each.locator(".CodeMirror")).to_be_visible()
        expect(each.locator("[name=source]")).to_have_value(text)


def test_an_empty_editor_is_told_why_it_is_refused(tab, site):
    tab.go(site + SUBMIT)
    tab.click("main form button.primary")
    tab.wait_for("document.querySelector('[data-part=status]').textContent == '1 error'")
    assert "there are no instructions" in tab.text()


def test_signing_out_hides_a_draft_even_from_pages_in_the_cache(tab, site, database):
    make_account(database, "Ada")
    tab.go(site + SUBMIT)
    type_code(tab)
    tab.go(site + "/sign-in?next=/me")
    sign_in(tab, "Ada")
    tab.click("form[action='/sign-out'] button")
    expect_no_trace(tab)
    while tab.run("location.pathname") != SUBMIT:
        tab.back()
    expect_no_trace(tab)


def test_a_new_browser_session_has_no_drafts(tab, site):
    tab.go(site + SUBMIT)
    type_code(tab)
    tab.delete_cookies()
    tab.reload()
    expect_no_trace(tab)


@pytest.mark.parametrize("next_name", ["Ada", "Bob"])
def test_after_being_signed_out_from_elsewhere_only_the_same_account_gets_its_draft(
    tab, site, database, next_name
):
    make_account(database, "Bob")
    ada = make_account(database, "Ada")
    tab.go(f"{site}/sign-in?next={SUBMIT}")
    sign_in(tab, "Ada")
    type_code(tab)
    with database.write() as session:
        session.execute(update(Account).where(Account.id == ada.id).values(login_id="another"))
    tab.go(f"{site}/sign-in?next={SUBMIT}")
    sign_in(tab, next_name)
    (expect_code if next_name == "Ada" else expect_no_trace)(tab)


def test_a_desk_keeps_a_draft_until_another_student_joins_or_this_one_leaves(tab, site, database):
    lesson = open_class(database)
    join(tab, site, lesson, "001")
    type_code(tab)
    tab.click("main a[href='/learn']")
    tab.back()
    expect_code(tab)
    tab.reload()
    expect_code(tab)
    join(tab, site, lesson, "001")
    expect_code(tab)
    join(tab, site, lesson, "002")
    expect_no_trace(tab)
    tab.go(site + "/playground")
    type_code(tab)
    tab.go(f"{site}{lesson.url}/me")
    tab.run("void (window.confirm = () => true)")
    tab.click("form[action$='/leave'] button")
    tab.go(site + "/playground")
    expect_no_trace(tab)
