// Shows every <time> in the reader's own zone and language.

const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

for (const time of document.querySelectorAll("time")) {
  // "AM" stays with its time.
  time.textContent = format.format(new Date(time.dateTime)).replace(/(:\d\d) /, "$1\u00a0");
}
