// What people do on Speed's pages while others play.

/** @typedef {import("./wire.js").Wire} Wire */

/** @param {Wire} wire @param {string} login @param {string} password */
export async function signIn(wire, login, password) {
  const { cookie } = await wire.ask("/accounts/login/", 200);
  const csrfmiddlewaretoken = cookie.match(/csrftoken=(\w+)/)?.[1] ?? "";
  const form = new URLSearchParams({ login, password, csrfmiddlewaretoken });
  const headers = { Cookie: cookie, "Content-Type": "application/x-www-form-urlencoded" };
  await wire.ask("/accounts/login/", 302, headers, form.toString());
}

/** @param {Wire} wire @param {string} cookie A member of staff's. */
export async function loadDashboard(wire, cookie) {
  await wire.ask("/admin/stats/?simulated=on", 200, { Cookie: cookie });
}
