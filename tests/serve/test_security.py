"""Headers, https and proxies."""

import logging
from ipaddress import ip_network

import httpx
import pytest

from speedsite.config.logs import logging_config
from speedsite.http.proxies import behind

PUBLIC = "https://speed.test"


def test_every_page_has_a_strict_content_security_policy(site):
    for path in ("/", "/admin/login/", "/no-such-page/"):
        policy = httpx.get(site.url + path, trust_env=False).headers["content-security-policy"]

        assert {"default-src 'none'", "script-src 'self'", "style-src 'self'"} <= {
            *policy.split("; ")
        }
        assert "unsafe" not in policy


def test_with_an_https_address_the_deployment_check_is_clean(make_site):
    result = make_site(SPEED_PUBLIC_URL=PUBLIC).manage("check", "--deploy", "--fail-level=WARNING")

    assert "no issues (2 silenced)" in result.stdout  # That the site does not ask for preloading.


def test_a_forwarded_scheme_is_not_believed_until_the_proxy_is_named(start_site):
    site = start_site(SPEED_PUBLIC_URL=PUBLIC)

    response = httpx.get(site.url, headers={"X-Forwarded-Proto": "https"}, trust_env=False)

    assert (response.status_code, response.headers["location"]) == (301, f"{PUBLIC}/")
    assert "SPEED_TRUSTED_PROXIES is not set" in site.output


@pytest.mark.parametrize(
    ("peer", "forwarded", "client", "scheme"),
    [
        ("10.0.0.1", "203.0.113.9", "203.0.113.9", "https"),
        ("::ffff:10.0.0.1", "198.51.100.1, 203.0.113.9 , 10.0.0.2", "203.0.113.9", "https"),
        ("203.0.113.9", "10.0.0.7", "203.0.113.9", "http"),
    ],
    ids=["one proxy", "two proxies and a forged hop", "not a proxy"],
)
async def test_the_client_is_the_last_hop_that_a_named_proxy_vouches_for(
    peer, forwarded, client, scheme
):
    seen = {}

    async def application(scope, receive, send):
        seen.update(scope)

    headers = [(b"x-forwarded-for", forwarded.encode()), (b"x-forwarded-proto", b"https")]
    scope = {"type": "http", "scheme": "http", "client": (peer, 1), "headers": headers}
    await behind([ip_network("10.0.0.0/8")], application)(scope, None, None)

    assert (seen["client"][0], seen["scheme"]) == (client, scheme)


@pytest.mark.parametrize(
    "path",
    [
        *("/i/SECRET/", "/replay/SECRET", "/accounts/password/reset/key/1/SECRET/"),
        *("/accounts/welcome/SECRET/", "/r/SECRET/join/", "https://speed.test/R/SECRET"),
        *("/tv/?code=SECRET", "/t/1/watch/?link=SECRET", "/accounts/login/?next=%2Fr%2FSECRET"),
    ],
)
def test_a_secret_in_an_address_stays_out_of_the_log(path):
    config = logging_config(debug=False)["formatters"]["line"]
    error = ValueError(f'File "/home/r/views.py" could not open {path}')
    fields = {"name": "daphne.server", "msg": "%s was slow", "args": (path,)}
    record = logging.makeLogRecord(fields | {"exc_info": (ValueError, error, None)})

    line = config["()"](config["fmt"]).format(record)

    assert "SECRET" not in line
    assert "... was slow" in line
    assert "/home/r/views.py" in line
