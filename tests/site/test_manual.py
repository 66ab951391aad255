"""Whatever points into the manual leads to a file, and to a heading in it."""

import re

from tests.support.machine import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
SOURCE = [ROOT / "deploy", *(init.parent for init in ROOT.glob("*/__init__.py"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, folder, page=None):
    path, _, anchor = link.partition("#")
    target = folder / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_in_the_manual_resolves():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    ]

    assert links
    assert [(page, link) for page, link in links if not resolves(link, page.parent, page)] == []


def test_every_page_that_the_source_names_exists():
    mentions = [
        (file, link)
        for folder in SOURCE
        for file in folder.rglob("*.*")
        if file.suffix in {".py", ".js", ".html", ".yaml", ".env", ".po"}
        and not {"node_modules", "vendor"} & set(file.parts)
        for link in re.findall(r"\bdocs/[a-z/-]+\.md(?:#[a-z0-9-]+)?", file.read_text())
    ]

    assert mentions
    assert [(file, link) for file, link in mentions if not resolves(link, ROOT)] == []
