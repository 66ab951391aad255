// Tells a browser that is too old for the site so. It has to run in any of them, so it is ES5.

(function () {
  /**
   * @param {RegExp} pattern Finds a major version, and perhaps a minor one.
   * @param {number} major
   * @param {number} minor
   */
  function isBefore(pattern, major, minor) {
    var found = pattern.exec(navigator.userAgent);
    if (!found) return false;
    var own = Number(found[1]);
    return own < major || (own === major && Number(found[2] || 0) < minor);
  }

  // <dialog> came with iOS 15.4, in every browser there, whatever it calls itself.
  var tooOld =
    typeof HTMLDialogElement !== "function" ||
    !("replaceChildren" in Element.prototype) ||
    isBefore(/(?:iPhone|CPU) OS (\d+)_(\d+)/, 15, 4) ||
    isBefore(/Chrome\/(\d+)/, 90, 0) ||
    isBefore(/Firefox\/(\d+)/, 100, 0);
  if (!tooOld) return;

  document.documentElement.setAttribute("data-old-browser", "");
  document.addEventListener("DOMContentLoaded", function () {
    var notice = document.getElementById("old-browser");
    if (notice) notice.removeAttribute("hidden");
    // The table would cover the notice, and its dialogs would show as plain text.
    var unusable = document.querySelectorAll(".table, dialog");
    for (var i = 0; i < unusable.length; i++) unusable[i].setAttribute("hidden", "");
  });
})();
