"""What sheets and dialogs rely on that engines do differently: covering, pinning and focus."""

from tests.browser.phone import SMALL_PHONE
from tests.browser.scripted import BETWEEN, CLAIMABLE, OVER, SCREENS
from tests.engines.stops import MENU
from tests.engines.walk import Table

# In one go, since two presses through a driver may be any time apart.
CLOSE_AND_CLAIM = """() => {
    const [close, claim] = ["#menu [data-closes]", ".status [data-sends=claim]"].map(
        selector => phone.page.querySelector(selector)
    );
    let claimed = false;
    claim.addEventListener("click", () => (claimed = true));
    close.click();
    claim.click();
    return {closed: !close.closest("dialog").open, claimed};
}"""
READY_IS_IN_REACH = """async () => {
    phone.page.documentElement.style.fontSize = "200%";
    await phone.settle();
    const ready = phone.page.querySelector("[data-part=ready]");
    const bottomOf = element => element.getBoundingClientRect().bottom;
    return bottomOf(ready) <= bottomOf(ready.closest(".paper"));
}"""


def test_a_dialog_covers_a_sheet_the_focus_survives_and_ready_stays_in_view(phone, household):
    phone.use_cookies(household.cookies("member"))
    phone.resize(SMALL_PHONE)

    Table("claim", CLAIMABLE, shows="[data-action=claim][data-armed]").visit(phone, household.ids)
    phone.tap(selector=MENU)
    phone.wait_for("#menu [data-closes][data-armed]")
    assert phone.run(CLOSE_AND_CLAIM) == {"closed": True, "claimed": False}

    Table("over", OVER, shows="[data-part=rematch]:focus").visit(phone, household.ids)
    offered = SCREENS["other terms offered"]
    Table("offered", offered, shows="[data-part=agree]:focus").visit(phone, household.ids)

    Table("between", BETWEEN, shows="[data-part=ready]").visit(phone, household.ids)
    assert phone.run(READY_IS_IN_REACH)
