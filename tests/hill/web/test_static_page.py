import pytest

from hill.web.static_page import StaticPage

FILES = {"/warriors/1": "warrior-1.html", "/hills/a?page=2&x=1": "standings-page2.html"}


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            '<!doctype html><a class="x" href="/warriors/1#top">A</a>',
            '<!doctype html><a class="x" href="warrior-1.html#top">A</a>',
        ),
        ('<a\n  href="?page=2&amp;x=1">Next</a>', '<a\n  href="standings-page2.html">Next</a>'),
        ('<a href="/players/b">B &lt;b&gt;</a>, <a href="/matches/7">Watch</a>', "B &lt;b&gt;, "),
        ('<nav><a href="/players/b"><b>B</b></a></nav>', "<nav></nav>"),
        ('<div class="a needs-server"><div>1</div>2</div>3', "3"),
        ('<script type="module">if (a <b) say("</p>")</script>1<form><input name="q"></form>', "1"),
        ("""<td title="a > b" data-x='{"href": "/me"}' hidden>href="/me"</td>""",) * 2,
        ('<td title="needs-server href=&#34;/me&#34;">1</td>',) * 2,
    ],
)
def test_links_lead_to_files_and_all_else_stays_or_goes_whole(page, expected):
    assert StaticPage(FILES.get).rewrite(page, "/hills/a") == expected
