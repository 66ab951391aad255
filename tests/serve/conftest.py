from tests.support.shared_sites import second_site, site  # noqa: F401
