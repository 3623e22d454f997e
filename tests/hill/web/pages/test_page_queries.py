from hill.web.pages.paging import PAGE_ROWS
from testbed.pages import KEY, bombers, page_urls, queries_for
from tests.support.hills import fill, make_hill

MOST_QUERIES = 16


def test_no_page_asks_more_queries_of_a_larger_hill(database, client):
    make_hill(database, KEY, size=None, rounds=1)
    client.get("/sign-in")  # once it has a cookie, every page also checks that it is not signed out
    sources, counts = bombers(PAGE_ROWS + 10), []
    for arrivals in (sources[:4], sources[4:]):
        fill(database, arrivals, KEY, publish=True)
        counts.append({page: queries_for(client, url) for page, url in page_urls(database).items()})
    assert counts[0] == counts[1]
    assert 0 < max(counts[1].values()) <= MOST_QUERIES
