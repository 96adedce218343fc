import sys
import unittest

sys.path.append(".")
import re
import shutil
import subprocess
import tempfile
from pathlib import Path


class Checks(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())) / "project"
        shutil.copytree(".", self.root, symlinks=True, ignore=shutil.ignore_patterns("__pycache__", ".git"))

    def output(self, *command, cwd=None):
        done = subprocess.run(command, cwd=cwd or self.root, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.splitlines()

    def test_documented_command(self):
        self.assertEqual(
            self.output("./bin/board", "NQ", "08:00", cwd="."), ["North Quay", "08:15 Gull Island", "09:40 Salt Marsh"]
        )

    def test_every_pier(self):
        for pier, lines in {
            "GI": ["Gull Island", "08:50 North Quay", "10:10 Lantern Point", "12:00 North Quay"],
            "SM": ["Salt Marsh", "10:20 North Quay"],
            "LP": ["Lantern Point", "11:00 Gull Island"],
        }.items():
            self.assertEqual(self.output("python3", "-m", "ferryboard", pier, "06:00"), lines)

    def test_closed_pier(self):
        self.assertEqual(
            self.output("python3", "-c", "from ferryboard.piers import PIERS; print(*sorted(PIERS))"), ["GI LP NQ SM"]
        )

    def test_next_export(self):
        path = self.root / "data/piers.csv"
        path.write_text(path.read_text("utf-8-sig").rstrip() + "\nRW,Reed Wharf,Yes\n", "utf-8-sig")
        self.output("python3", "tools/make_piers.py")
        self.assertEqual(self.output("python3", "-m", "ferryboard", "RW", "06:00"), ["Reed Wharf"])
        self.test_every_pier()

    def test_settings_still_count(self):
        path = self.root / "board.ini"
        path.write_text(re.sub(r"(?m)^rows.*", "rows = 1", path.read_text()))
        self.assertEqual(self.output("python3", "-m", "ferryboard", "NQ", "08:00"), ["North Quay", "08:15 Gull Island"])


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    if not result.wasSuccessful() or result.skipped:
        sys.exit(1)
    print(f"All {result.testsRun} checks passed")
