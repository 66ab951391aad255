// Share and Copy for a link or a line of text. Plain http has neither a share sheet nor the clipboard API.

/** @param {HTMLInputElement} link */
async function copy(link) {
  try {
    await navigator.clipboard.writeText(link.value);
    return true;
  } catch {
    link.focus();
    link.setSelectionRange(0, link.value.length);
    return document.execCommand("copy");
  }
}

/** Looked up each time, since a live part may have replaced it. */
const findLink = () => /** @type {HTMLInputElement} */ (document.getElementById("link"));

function offer() {
  const share = /** @type {HTMLElement} */ (document.getElementById("share"));
  const note = /** @type {HTMLElement} */ (document.getElementById("copied"));

  document.getElementById("copy")?.addEventListener("click", async () => {
    note.textContent = (await copy(findLink()))
      ? gettext("Copied. Paste it into a message.")
      : gettext("The link is selected. Hold it to copy.");
  });
  document.addEventListener("click", ({ target }) => target === findLink() && findLink().select());

  share.hidden = !("share" in navigator);
  share.addEventListener("click", () => {
    const link = findLink();
    // Translators: Sent to a friend with the link to an invite.
    const title = link.dataset.title ?? gettext("Play Speed with me");
    // Closing the share sheet rejects the promise, and needs no answer.
    const shared = "isText" in link.dataset ? { text: link.value } : { title, url: link.value };
    navigator.share(shared).catch(() => {});
  });
}

// Not every table can be shared.
if (findLink()) offer();
