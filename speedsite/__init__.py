import old_names  # noqa: F401
