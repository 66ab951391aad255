"""Lists the Python names that a checkout offers: python -m tests.releases.names > NAME.json

Run it in the checkout of the release.
"""

import ast
import json
from pathlib import Path

PACKAGES = ("games", "lobby", "practice", "realtime", "rooms", "speedsite", "stats")
INNER_WORKINGS = ("games.live.", "lobby.live.", "realtime.", "speedsite.serving.")
OFFERED_ALL_THE_SAME = (
    "games.live.codec",
    "games.live.consumer",
    "games.live.protocol",
    "games.live.sockets",
    "games.live.stores.",
    "lobby.live.consumers",
    "realtime.consumer",
    "realtime.lease_stores",
    "realtime.messages",
)


def is_offered(module):
    inner = module.startswith(INNER_WORKINGS) and not module.startswith(OFFERED_ALL_THE_SAME)
    return not inner and ".migrations" not in module


def defined_in(body, prefix=""):
    """Each public name, with a function's arguments in brackets."""
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and not prefix:
            for target in getattr(node, "targets", None) or [node.target]:
                names = (each.id for each in ast.walk(target) if isinstance(each, ast.Name))
                yield from (name for name in names if not name.startswith("_"))
        elif getattr(node, "name", "_").startswith("_"):
            continue
        elif isinstance(node, ast.ClassDef) and not prefix:
            yield prefix + node.name
            yield from defined_in(node.body, f"{node.name}.")
        elif isinstance(node, ast.ClassDef):
            continue
        elif node.decorator_list:
            yield prefix + node.name
        else:
            arguments = ",".join(each.arg for each in (*node.args.args, *node.args.kwonlyargs))
            # The server's own objects are passed by position, and are not offered.
            yield prefix + node.name + ("" if "arbiter" in arguments else f"({arguments})")


def main():
    offered = {}
    for path in sorted(path for package in PACKAGES for path in Path(package).rglob("*.py")):
        module = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
        if is_offered(module) and (names := [*defined_in(ast.parse(path.read_text()).body)]):
            offered[module] = " ".join(names)
    print(json.dumps(offered, indent=0))


if __name__ == "__main__":
    main()
