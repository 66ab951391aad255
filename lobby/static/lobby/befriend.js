// Asks the opponent to be a friend without leaving the table.

const form = /** @type {HTMLFormElement} */ (document.getElementById("befriend"));
const note = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
    note.textContent = (await response.json()).message;
    button.remove();
  } catch {
    note.textContent = "That didn’t go through.";
    button.disabled = false;
  }
});
