// The table options' panel is usually closed, so its summary always says what the fields hold.

import { find, write } from "../lib/dom.js";
import { describe, TermsFields } from "../lib/terms.js";

const panel = find(document, "#options");
const fields = new TermsFields(panel);

function render() {
  fields.render();
  write(find(panel, "#chosen-terms"), describe(fields.terms, 0));
}

panel.addEventListener("input", render);
panel.addEventListener("change", render);
// Whatever `autocomplete` says, a browser may have filled the fields again by then.
addEventListener("pageshow", render);
render();
