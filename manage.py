#!/usr/bin/env python
"""Django's management commands, from a checkout. Installed, the same thing is `speedsite`."""

from speedsite.cli import main

if __name__ == "__main__":
    main()
