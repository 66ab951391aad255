/** @type {WeakSet<HTMLFormElement>} */
const posting = new WeakSet();

/**
 * Posts a form without leaving the page, one post at a time.
 * @param {HTMLFormElement} form
 * @param {string} url
 * @param {Element} button Shown as busy meanwhile.
 * @param {{failed: string, redirected: string}} messages For answers that bring none of their own.
 * @returns {Promise<string | null>} What went wrong, "" if nothing did, or null if it was not sent.
 */
export async function post(form, url, button, { failed, redirected }) {
  if (posting.has(form)) return null;
  posting.add(form);
  button.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(url, {
      method: "POST",
      body: new FormData(form),
      headers: { Accept: "application/json" },
      redirect: "manual",
    });
    if (response.type === "opaqueredirect") return redirected;
    return response.ok ? "" : (await response.json()).message;
  } catch {
    return failed;
  } finally {
    button.removeAttribute("aria-busy");
    posting.delete(form);
  }
}
