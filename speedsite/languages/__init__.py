"""The site in the reader's language. docs/languages.md is the manual."""
