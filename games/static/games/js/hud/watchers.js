// The eye that says how many are watching.

import { find, label, show, write } from "../lib/dom.js";
import { fill } from "../lib/words.js";

/**
 * @param {HTMLElement} root
 * @param {number} count
 */
export function renderWatchers(root, count) {
  const badge = find(root, ".watchers");
  show(badge, count);
  if (!count) return;
  write(find(badge, "b"), count);
  const words = ngettext("%(count)s person is watching", "%(count)s people are watching", count);
  badge.title = fill(words, { count });
  label(badge, badge.title);
}
