"""Rewrite the format 1 lines of journals in the current format. See docs/maintenance.md."""

import argparse
import json
import shutil
import sys
from pathlib import Path

from tollbook import legacy
from tollbook.journal import Entry, encode


def migrate(folder: Path, check: bool) -> int:
    """Returns the number of format 1 lines found."""
    path = folder / "journal.jsonl"
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    old = sum("v" not in record for record in records)
    if check or not old:
        return old
    shutil.copyfile(path, folder / "journal.v1.jsonl")
    with open(path, "wb") as handle:
        for record in records:
            events = record["events"] if "v" in record else [legacy.upgrade_event(record)]
            if events:
                handle.write(encode(Entry(record["seq"], events)))
    return old


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="tools.migrate")
    parser.add_argument("--check", action="store_true", help="only say what would be done")
    parser.add_argument("books", nargs="+", type=Path)
    args = parser.parse_args(argv)
    for folder in args.books:
        count = migrate(folder, args.check)
        if not count:
            print(f"{folder}: current")
        else:
            print(f"{folder}: {'would migrate' if args.check else 'migrated'} {count}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
