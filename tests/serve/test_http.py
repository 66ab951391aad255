"""What a served site answers, with DEBUG off."""

import re
import socket

import httpx
import pytest

from lobby.codes.addresses import lan_addresses
from tests.support.machine import ROOT
from tests.support.players import Visitor


@pytest.fixture
def browser(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=30) as client:
        yield client


def test_static_files_are_hashed_compressed_and_cached_for_good(browser):
    urls = re.findall(r'"(/static/[^"#]+\.(?:css|js))"', browser.get("/").text)
    assert urls
    for url in urls:
        assert re.search(r"\.[0-9a-f]{12}\.", url)
        assert "immutable" in browser.get(url).headers["cache-control"]
    assert browser.get(urls[0]).headers["content-encoding"] in {"gzip", "br", "zstd"}


def test_a_bundle_leads_to_its_sources_which_are_not_served_themselves(browser):
    page = browser.get("/").text
    for bundle, source in (("site.js", "speedsite/viewer.js"), ("site.css", "speedsite/theme.css")):
        stem, suffix = bundle.split(".")
        url = re.search(rf"/static/bundles/{stem}\.\w+\.{suffix}", page)[0]
        link = re.search(r"sourceMappingURL=(\S+\.[0-9a-f]{12}\.map)", browser.get(url).text)[1]
        sources = browser.get(f"/static/bundles/{link}").json()["sourcesContent"]
        assert (ROOT / "speedsite/static" / source).read_text() in sources
        assert browser.get(f"/static/{source}").status_code == 404


def test_the_site_answers_to_this_machines_names_and_to_no_others(site, browser):
    name = socket.gethostname()
    for host in ["localhost", name, name.partition(".")[0].upper() + ".local", *lan_addresses()]:
        assert browser.get("/", headers={"Host": f"{host}:{site.port}"}).status_code == 200, host

    assert browser.get("/", headers={"Host": "elsewhere.test"}).status_code == 400
    assert "add 'elsewhere.test' to SPEED_ALLOWED_HOSTS" in site.output


@pytest.fixture
def own_site(reuse_site):
    return reuse_site(SPEED_ALLOWED_HOSTS=" Cards.Test ,", SPEED_PUBLIC_URL="http://speed.test:81")


def test_configured_names_are_answered_too(own_site):
    with httpx.Client(base_url=own_site.url, trust_env=False) as browser:
        for host in ["cards.test", "speed.test:81"]:
            assert browser.get("/", headers={"Host": host}).status_code == 200


def test_a_header_cannot_move_the_sites_urls(browser):
    redirect = browser.get("/admin/", headers={"Daphne-Root-Path": "/elsewhere"})
    assert redirect.status_code == 302
    assert "elsewhere" not in redirect.headers["location"]


def test_a_missing_page_shows_no_debug_page_and_requests_are_not_logged(site, browser):
    missing = browser.get("/no-such-page/")
    assert missing.status_code == 404
    assert "URLconf" not in missing.text
    assert "no-such-page" not in site.output


def test_an_error_is_logged_but_not_shown(own_site):
    own_site.allow_tracebacks = True
    own_site.sql("ALTER TABLE django_session RENAME TO hidden")
    page = httpx.get(f"{own_site.url}/admin/", cookies={"sessionid": "a" * 32}, trust_env=False)
    own_site.sql("ALTER TABLE hidden RENAME TO django_session")
    assert page.status_code == 500
    assert "django_session" not in page.text
    assert "no such table: django_session" in own_site.output


def test_a_server_on_loopback_gives_out_links_that_lead_to_it(site):
    host = Visitor(site.url)
    invite = host.go("/play/friend/")

    assert f'value="{site.url}{invite}"' in host.get(invite).text
