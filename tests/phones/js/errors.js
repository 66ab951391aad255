// Reports errors to the frame's window, where they outlast the page.
const phone = parent.phone;
const report = (error) => phone.errors.push(`${error} (on ${location.pathname})`);

// WebKit fails whatever a page starts to load once it is on its way out.
let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));

addEventListener(
  "error",
  ({ target, message, filename, lineno }) => {
    if (target === window) report(`script error: ${message} at ${filename}:${lineno}`);
    else if (!isLeaving) report(`failed to load: ${target.src ?? target.href}`);
  },
  true,
);
addEventListener("unhandledrejection", ({ reason }) => report(`unhandled rejection: ${reason}`));
addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
  report(`CSP violation: ${violatedDirective} ${blockedURI}`),
);
const logError = console.error;
console.error = (...parts) => {
  report(`console.error: ${parts.join(" ")}`);
  logError(...parts);
};

addEventListener("click", () => (phone.click ??= "missed"), true);
