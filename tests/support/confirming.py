"""Go through the site's confirmation page, as a visitor who agrees."""

import html
import re


def agree(browser, asked):
    """Press "Yes, go on" on the page that `asked` holds."""
    assert asked.status_code == 409
    action, form = re.search(
        r'<form class="narrow"[^>]* action="(.*?)"(.*?)</form>', asked.text, re.S
    ).groups()
    fields = re.findall(r'name="(\w+)" value="(.*?)"', form, re.S)
    return browser.post(html.unescape(action), data={name: html.unescape(value) for name, value in fields})
