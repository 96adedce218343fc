"""Writes ferryboard/piers.py from the harbour office's list."""

import csv
import json
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

with (ROOT / "data" / "piers.csv").open(encoding="utf-8", newline="") as file:
    piers = {row["code"]: row["name"] for row in csv.DictReader(file) if row["open"] == "yes"}

lines = ["# Made by tools/make_piers.py. Do not edit.", "PIERS = {"]
lines += [f"    {json.dumps(code)}: {json.dumps(name)}," for code, name in sorted(piers.items())]
(ROOT / "ferryboard" / "piers.py").write_text("\n".join([*lines, "}", ""]))
