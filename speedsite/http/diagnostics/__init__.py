"""Names what is wrong between a browser and the site: on the page, in the log, and at /check/."""
