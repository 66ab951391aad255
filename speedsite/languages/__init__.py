"""The site in the reader's language. docs/developing/translations.md is the manual."""
