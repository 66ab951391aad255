"""With the system's own few colours, every state still looks different, and cards are cards."""

import pytest

FORCED = {"forced_colors": "active"}
SCHEMES = pytest.mark.parametrize("scheme", ["light", "dark"])


def picture(phone, locator):
    """With a margin, for outlines."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    clip = {side: box[side] - 4 for side in "xy"} | {s: box[s] + 8 for s in ("width", "height")}
    return phone.page.screenshot(clip=clip)


def shows(phone, locator, change):
    """Whether a change to an element changes its pixels."""
    before = picture(phone, locator)
    locator.evaluate(f"e => {{ {change} }}")
    return picture(phone, locator) != before


@SCHEMES
def test_cards_are_opaque_and_hints_and_flip_show_their_states(scripted, scheme):
    phone, _ = scripted(color_scheme=scheme, **FORCED)
    colours = "e => [getComputedStyle(e).backgroundColor, getComputedStyle(e).color]"
    assert phone.face("7H").evaluate(colours) == ["rgb(255, 255, 255)", "rgb(203, 31, 45)"]
    assert shows(phone, phone.card("7H"), "e.classList.toggle('hinted')")
    for change in ("e.classList.add('wanted')", "e.className = 'button flip'"):
        assert shows(phone, phone.flip_button, change), change
    for change in ("e.ariaDisabled = true", "e.ariaDisabled = false", "e.ariaPressed = true"):
        assert shows(phone, phone.flip_button, change), change
    assert shows(phone, phone.page.locator(".far .link"), "e.dataset.bars = 2")
    assert shows(phone, phone.button("Menu"), "e.firstElementChild.style.opacity = 0")


@SCHEMES
def test_the_chosen_level_and_the_qr_code_show(site, new_phone, scheme):
    phone = new_phone(color_scheme=scheme, **FORCED)
    phone.page.goto(site.url)
    levels = phone.page.get_by_role("group", name="level")
    assert shows(phone, levels, "e.querySelector('input:not(:checked)').checked = true")
    phone.invite(site.url)
    background = phone.page.locator(".qr").evaluate("e => getComputedStyle(e).backgroundColor")
    assert background == "rgb(255, 255, 255)"
