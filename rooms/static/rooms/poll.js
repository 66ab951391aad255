/**
 * A poll tells the room that someone is there, so a hidden page makes none: a phone in a pocket
 * would be paired, and keep its opponent waiting.
 * @param {() => unknown} task
 * @param {number} [ms] By default, what the page's [data-poll] says each time.
 */
export function poll(task, ms) {
  const delay = ms ?? Number(document.querySelector("[data-poll]")?.getAttribute("data-poll"));
  setTimeout(async () => {
    if (!document.hidden) await task();
    poll(task, ms);
  }, delay);
}
