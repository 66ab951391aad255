"""What sheets and dialogs rely on that engines do differently: covering, pinning and focus."""

from tests.engines.stops import MENU
from tests.engines.walk import Table
from tests.phones.phone import SMALL_PHONE
from tests.phones.states import BETWEEN, CLAIMABLE, OVER, SCREENS

# In one go, since two presses through a driver may be any time apart.
CLOSE_AND_CLAIM = """() => {
    const [close, claim] = ["#menu [data-closes]", ".status [data-sends=claim]"].map(
        selector => document.querySelector(selector)
    );
    let claimed = false;
    claim.addEventListener("click", () => (claimed = true));
    close.click();
    claim.click();
    return {closed: !close.closest("dialog").open, claimed};
}"""
READY_IS_IN_REACH = """async () => {
    document.documentElement.style.fontSize = "200%";
    await probe.settle();
    const ready = document.querySelector("[data-part=ready]");
    const bottomOf = element => element.getBoundingClientRect().bottom;
    return bottomOf(ready) <= bottomOf(ready.closest(".paper"));
}"""


def test_a_dialog_covers_a_sheet_the_focus_survives_and_ready_stays_in_view(phone, household):
    phone.use_cookies(household.visitors["member"])
    phone.resize(SMALL_PHONE)

    script = Table("claim", CLAIMABLE).visit(phone, household.ids)
    script.idle_until("[data-action=claim][data-armed]")
    phone.tap_control(selector=MENU)
    script.idle_until("#menu [data-closes][data-armed]")
    assert phone.run(CLOSE_AND_CLAIM) == {"closed": True, "claimed": False}

    for position, shown in [
        (OVER, "[data-part=rematch]:focus"),
        (SCREENS["other terms offered"], "[data-part=agree]:focus"),
        (BETWEEN, "[data-part=ready]"),
    ]:
        script.show(position)
        script.idle_until(shown)
    assert phone.run(READY_IS_IN_REACH)
