// The service worker. It shows notifications, and a page of ours when there is no connection. It
// keeps nothing else, so no page is ever stale, and none holds a player's details.

/**
 * templates/lobby/worker.js sets `kept`.
 * @type {ServiceWorkerGlobalScope & {kept: {page: string, files: string[], icon: string}}}
 */
const worker = /** @type {any} */ (self);
const { page, files, icon } = worker.kept;
const CACHE = "speed-offline";

async function keepOfflinePage() {
  const [cache, wanted] = [await caches.open(CACHE), [page, ...files]];
  await cache.addAll(wanted);
  for (const request of await cache.keys()) {
    if (!wanted.includes(new URL(request.url).pathname)) await cache.delete(request);
  }
  await worker.skipWaiting();
}

/**
 * @param {FetchEvent} event
 * @param {string} standIn
 */
async function fetchOr(event, standIn) {
  try {
    return (await event.preloadResponse) ?? (await fetch(event.request));
  } catch {
    return (await caches.match(standIn, { ignoreVary: true })) ?? Response.error();
  }
}

/** In a window of ours that is already open, unless it is at a table. @param {string} url */
async function open(url) {
  const windows = await worker.clients.matchAll({ type: "window" });
  const free = windows.find((each) => !new URL(each.url).pathname.startsWith("/t/"));
  await (free ? (await free.focus()).navigate(url) : worker.clients.openWindow(url));
}

worker.addEventListener("install", (event) => event.waitUntil(keepOfflinePage()));

worker.addEventListener("activate", (event) => {
  // So that no page waits for this worker to start.
  const preloading = worker.registration.navigationPreload?.enable();
  event.waitUntil(Promise.all([preloading, worker.clients.claim()]));
});

worker.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const path = new URL(url).pathname;
  if (method !== "GET") return;
  if (mode === "navigate") event.respondWith(fetchOr(event, page));
  else if (files.includes(path)) event.respondWith(fetchOr(event, path));
});

worker.addEventListener("push", (event) => {
  const { title, body, url, lang } = event.data?.json() ?? {};
  event.waitUntil(worker.registration.showNotification(title, { body, lang, icon, data: url }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
