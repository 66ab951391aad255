// One error of each kind, for test_detectors.py.
console.error("planted");
Promise.reject(new Error("planted"));
fetch("/nowhere");
document.body.insertAdjacentHTML("beforeend", "<style>p {}</style><img src='/healthz'>");
throw new Error("planted");
