// The account forms: a button that shows each password, and links that keep the name just typed.

for (const button of document.querySelectorAll("button[data-shows]")) {
  const input = document.getElementById(button.getAttribute("aria-controls") ?? "");
  if (!(input instanceof HTMLInputElement)) continue;

  /** @param {boolean} shown */
  const show = (shown) => {
    input.type = shown ? "text" : "password";
    button.textContent = shown ? pgettext("password", "Hide") : pgettext("password", "Show");
  };
  button.addEventListener("click", () => show(input.type === "password"));
  // A browser would remember a text field's value, and not offer to save it as a password.
  input.form?.addEventListener("submit", () => show(false));
}

const name = document.querySelector("input[autocomplete=username]");

for (const link of document.querySelectorAll("a[data-keeps-name]")) {
  if (!(link instanceof HTMLAnchorElement && name instanceof HTMLInputElement)) continue;
  const url = new URL(link.href);
  link.addEventListener("click", () => {
    url.searchParams.set("name", name.value);
    if (name.value) link.href = url.href;
  });
}

// The animals are shown on the colour that is picked.
document.querySelector(".picker")?.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.name === "colour")) return;
  for (const picture of document.querySelectorAll(".picker img.picture")) {
    picture.setAttribute("data-colour", target.value);
  }
});
