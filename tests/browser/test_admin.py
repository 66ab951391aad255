"""The stats and a void, on a real server with PostgreSQL and simulated matches."""

from playwright.sync_api import expect

from tests.phones.phone import SMALL_PHONE

PASSWORD = "correct horse"
CHARTS = "Object.values(Chart.instances)"
TEXT_COLOURS = (
    f"{CHARTS}.every(c => c.options.scales.x.ticks.color === getComputedStyle(c.canvas).color)"
)

SCROLLS_SIDEWAYS = """() => [...document.querySelectorAll("html, #content, #content *")]
    .filter(e => e.matches("html") || getComputedStyle(e).overflowX === "auto")
    .filter(e => e.scrollWidth > e.clientWidth).map(e => e.cloneNode().outerHTML)"""


def test_an_admin_reads_the_stats_and_voids_a_match(make_site, postgres, migrated, new_phone):
    site = make_site(DATABASE_URL=postgres.create_database(migrated))
    site.manage("demo_data", "--matches", 12, "--seed", 1)
    boss = ("--noinput", "--username", "boss", "--email", "boss@example.com")
    site.manage("createsuperuser", *boss, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    phone = new_phone(SMALL_PHONE)
    page = phone.page
    page.goto(f"{site.start().url}/admin/")
    page.get_by_label("Name").fill("boss")
    page.get_by_label("Password").fill(PASSWORD)
    phone.button("Log in").tap()

    page.get_by_role("link", name="Overview").tap()
    page.get_by_role("link", name="All time").tap()
    matches = page.locator("h2:text-is('Matches') + .figure")
    expect(matches).to_have_text("12")
    expect(page.locator(".notice")).to_contain_text("include simulated players")
    page.get_by_role("link", name="Leave them out").tap()
    expect(matches).to_have_text("0")
    page.get_by_role("link", name="Include them").tap()
    matches.get_by_role("link").tap()
    expect(page.locator(".paginator")).to_contain_text("12 matches")
    page.locator("td.field-players a").first.tap()
    expect(page.locator("#record")).to_be_visible()

    for path in (page.url.partition("/stats/")[2], "", "health/", "players/?start="):
        page.goto(f"{site.url}/admin/stats/{path}")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert phone.accessibility_faults() == [], path
    page.locator(".theme-toggle").tap()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate(f"{CHARTS}.length") == 1
    assert page.evaluate(TEXT_COLOURS)
    assert phone.accessibility_faults() == []

    for path in ("lobby/user", "games/series", "games/match/1/change", "games/round"):
        page.goto(f"{site.url}/admin/{path}/")
        expect(page.locator("table.stacked")).to_be_visible()
        assert page.evaluate(SCROLLS_SIDEWAYS) == [], path
    expect(page.locator("td.field-seconds").first).to_have_attribute("data-label", "Seconds")
    phone.resize((1920, 1080))
    expect(page.locator("table.stacked")).to_have_count(0)
    assert page.evaluate(SCROLLS_SIDEWAYS) == []
    phone.resize(SMALL_PHONE)

    page.goto(f"{site.url}/admin/games/match/")
    page.locator(".action-select").last.check()
    page.locator("select[name=action]").select_option(label="Void the match")
    phone.button("Go").tap()
    phone.button("Yes, void").tap()
    expect(page.locator(".messagelist")).to_contain_text("Matches voided: 1.")
    page.goto(f"{site.url}/admin/stats/?start=")
    expect(matches).to_have_text("11")
