// Moves the host on when the invite is no longer open: the same address then leads to the table.

const ASK_EVERY_MS = 700;

/** @param {string} url */
async function watch(url) {
  try {
    const { open } = await (await fetch(url)).json();
    if (!open) return location.replace(location.pathname);
  } catch {
    // Offline for a moment. Ask again.
  }
  setTimeout(() => watch(url), ASK_EVERY_MS);
}

const statusUrl = document.querySelector("[data-status-url]")?.getAttribute("data-status-url");
if (statusUrl) watch(statusUrl);
