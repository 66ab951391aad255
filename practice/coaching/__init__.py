"""The coach on the site: its records, words and pages. `practice.coach` does the thinking."""
