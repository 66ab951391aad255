"""The check that the site's scripts and style sheets run on the oldest browsers it supports."""

import subprocess

from tests.support.machine import ROOT, need

TOO_NEW = [
    ("css", "a { height: 100dvh }", "dvh"),
    ("css", "a { --tall: 1vh; --tall: 1dvh }", "dvh"),
    ("css", "a { height: 1vh; height: calc(1dvh + var(--more)) }", "dvh"),
    ("css", "@supports (display: grid) { a { height: 1dvh } }", "dvh"),
    ("css", "@supports not (height: 1dvh) { a { height: 1dvh } }", "dvh"),
    ("css", "a:has(b) { color: red }", ":has"),
    ("css", "a { rotate: 5deg }", "rotate"),
    ("css", "a { overflow: clip }", "overflow: clip"),
    ("css", "a { color: color-mix(in srgb, red, blue) }", "color-mix()"),
    ("css", "a { user-select: none }", "user-select"),
    ("css", "a { b { color: red } }", "nesting"),
    ("css", "a { &:hover { color: red } }", "nesting"),
    ("css", "@container (min-width: 1px) { a { color: red } }", "@container"),
    ("css", "@media (width > 1px) { a { color: red } }", "a range"),
    ("js", "[1, 2].at(-1);", "Array.at"),
    ("js", "'ab'.at(-1);", "String.at"),
    ("js", "structuredClone({});", "structuredClone"),
    ("js", "window.structuredClone({});", "structuredClone"),
    ("js", "Object.hasOwn({}, 'a');", "Object.hasOwn"),
    ("js", "URL.canParse('a');", "URL.canParse"),
    ("js", "new Map().keys().toArray();", "Iterator.toArray"),
    ("js", "document.body.ariaLabel = 'a';", "Element.ariaLabel"),
    ("js", "document.querySelector('button')?.inert;", "HTMLElement.inert"),
    ("js", "const { inert } = document.body;", "HTMLElement.inert"),
    ("js", "document.body.style.translate = '1px';", "translate"),
    ("js", "document.body.animate({ scale: [1, 2] });", "scale"),
    ("js", "document.querySelector('a:has(b)');", ":has"),
    ("js", "document.addEventListener('scrollend', () => {});", "Document.scrollend"),
    ("js", "class A { static { A.b = 1; } }", "newer syntax"),
    ("js", "'ab'.match(/(?<=a)b/);", "newer syntax"),
]
OLD_ENOUGH = [
    ("css", "a { height: 100vh; height: 100dvh }"),
    ("css", "@supports (height: 1dvh) { a { --tall: 1dvh } }"),
    ("css", "@supports selector(:has(*)) { a:has(b) { color: red } }"),
    ("css", "a { -webkit-user-select: none; user-select: none }"),
    ("css", "a { text-wrap: balance }"),
    ("js", "const claim = { at: 1, inert: true }; claim.at; claim.inert;"),
    ("js", "const structuredClone = () => 1; structuredClone();"),
    ("js", "class A { #b = 1; #c() { return this.#b ?? 2; } }"),
]


def check(folder, cases):
    """Plants each case in a file of its own. Gives the exit status, and what was said of each."""
    need("esbuild")
    paths = [folder / f"planted-{index}.{case[0]}" for index, case in enumerate(cases)]
    for path, case in zip(paths, cases, strict=True):
        path.write_text(case[1] + ("\nexport {};" if case[0] == "js" else ""))
    command = [need("npm"), "run", "--silent", "floor", "--", *paths]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert f"Files checked: {len(cases)}." in done.stdout, done.stderr
    lines = done.stdout.splitlines()
    return done.returncode, [[line for line in lines if f"{p.name}:" in line] for p in paths]


def test_each_feature_that_is_too_new_fails_the_check_by_name(tmp_path):
    status, said = check(tmp_path, TOO_NEW)
    missed = [
        source
        for (_, source, feature), lines in zip(TOO_NEW, said, strict=True)
        if not any(f":1: {feature}" in line for line in lines)
    ]
    assert (status, missed) == (1, [])


def test_fallbacks_guards_and_our_own_names_pass(tmp_path):
    assert check(tmp_path, OLD_ENOUGH) == (0, [[]] * len(OLD_ENOUGH))
