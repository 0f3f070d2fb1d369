"""PreToolUse on Edit and Write: keeps the agent from editing lockfiles by hand.

Reads the hook's JSON on stdin. Exit 2 denies; exit 0 leaves the decision to the host.
"""
import json
import os
import sys

LOCKFILES = {"package-lock.json", "uv.lock", "go.sum"}


def main() -> int:
    try:
        event = json.load(sys.stdin)
        path = event.get("input", {}).get("file_path", "")
    except (ValueError, KeyError, TypeError):
        print("protect_lockfiles: the hook's input could not be read.", file=sys.stderr)
        return 2
    if os.path.basename(path) in LOCKFILES:
        print("Blocked: let the package manager write this file.", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
