// Shows every <time> in the reader's own zone and the page's language.

const { lang } = document.documentElement;
const own = new Intl.Locale(new Intl.DateTimeFormat().resolvedOptions().locale);
// A browser in the page's language also knows the region: "en" alone would give Britain US dates.
const locale = own.language === lang ? own.toString() : lang;
const dayOnly = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });
const withTime = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });

for (const time of document.querySelectorAll("time")) {
  const format = "day" in time.dataset ? dayOnly : withTime;
  // "AM" stays with its time.
  time.textContent = format.format(new Date(time.dateTime)).replace(/(:\d\d) /, "$1\u00a0");
}
