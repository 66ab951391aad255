// The first script on every page. It reports errors to the frame's window, where they outlast the
// page, and can stand in for the table's socket.
(() => {
  const phone = parent.phone;
  const report = (error) => phone.errors.push(`${error} (on ${location.pathname})`);

  addEventListener(
    "error",
    ({ target, message, filename, lineno }) => {
      if (target === window) report(`script error: ${message} at ${filename}:${lineno}`);
      else report(`failed to load: ${target.src ?? target.href}`);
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

  // A page is measured only after its fetched parts have come.
  const realFetch = fetch;
  window.probedFetches = [];
  window.fetch = (...request) => {
    if (phone.script?.offline) return Promise.reject(new TypeError("Offline"));
    const response = realFetch(...request);
    probedFetches.push(response.then((answer) => answer.clone().text()).catch(() => {}));
    return response;
  };

  const script = phone.script;
  if (!script) return;

  // Or a room's table that has ended would go back to the room while it is being measured.
  const realNow = performance.now.bind(performance);
  let lastNow = 0;
  performance.now = () => {
    const { one_match, solo, result, phase } = script.state ?? {};
    return one_match && !solo && (result || phase === "closed") ? lastNow : (lastNow = realNow());
  };

  class ScriptedSocket extends EventTarget {
    readyState = WebSocket.CONNECTING;

    constructor() {
      super();
      script.socket = this;
      setTimeout(() => {
        if (script.closeWith) return this.end(script.closeWith);
        this.readyState = WebSocket.OPEN;
        this.emit(new Event("open"));
        this.receive(script.state);
        this.pings = setInterval(() => this.receive({ type: "ping", n: 0 }), 1000);
      });
    }

    emit(event) {
      this[`on${event.type}`]?.(event);
      this.dispatchEvent(event);
    }

    receive(message) {
      this.emit(new MessageEvent("message", { data: JSON.stringify(message) }));
    }

    end(code) {
      this.close();
      this.emit(new CloseEvent("close", { code }));
    }

    send() {}

    close() {
      this.readyState = WebSocket.CLOSED;
      clearInterval(this.pings);
    }
  }

  window.WebSocket = new Proxy(WebSocket, {
    construct: (Real, [url]) => (url.includes("/ws/t/") ? new ScriptedSocket() : new Real(url)),
  });
})();
