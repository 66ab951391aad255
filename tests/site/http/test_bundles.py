"""Bundles share no code, so a module that is in two of a page's would run twice."""

import json
import re
from collections import Counter

from tests.support.machine import ROOT

KEEPS_STATE = re.compile(r"^(export )?(let |const \w+ = new )", re.MULTILINE)


def modules_with_state(page):
    for script in re.findall(r'<script[^>]* src="/static/(bundles/[^"]+)"', page):
        source_map = json.loads((ROOT / f"speedsite/static/{script}.map").read_text())
        for name, source in zip(source_map["sources"], source_map["sourcesContent"], strict=True):
            if KEEPS_STATE.search(source):
                yield name


def test_no_page_has_two_copies_of_a_module_that_keeps_state(client):
    forms = {"/play/friend/": {}, "/play/bot/": {}, "/rooms/": {"format": "knockout"}}
    invite, table, room = (client.post(path, fields).url for path, fields in forms.items())

    for path in ("/", invite, table, room, f"{room}screen/"):
        page = client.get(path)
        assert page.status_code == 200, path
        assert set(Counter(modules_with_state(page.text)).values()) == {1}, path
