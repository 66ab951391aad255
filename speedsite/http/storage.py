"""Static files with a hash in their names, so that phones may cache them for good."""

from servestatic.storage import CompressedManifestStaticFilesStorage

_MODULE_IMPORT = r"""(?x)
    (?P<matched>
        (?P<before>
            (?m:^) (?:import|export) \s [^;"'()]*? \bfrom \s*
          | (?m:^) import \s*
          | \bawait \s+ import\( \s*
        )
        ["'] (?P<url> \.{0,2}/ [^"']+ ) ["']
    )
"""


class HashedStaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Also hashes the imports in ES modules.

    Django's own support for that rewrites JSDoc's type imports too, and those may be circular or
    name a file that holds only types.
    """

    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("*.js", ((_MODULE_IMPORT, '%(before)s"%(url)s"'),)),
    )
    # Each pass settles one more level of imports.
    max_post_process_passes = 20
