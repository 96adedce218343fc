import sys
import unittest

sys.path.append(".")
import hashlib
import re
from datetime import date
from importlib import import_module
from itertools import product
from pathlib import Path
from unittest.mock import patch

from postage.delivery import arrives
from postage.labels import label
from postage.parcel import Parcel, Refused
from postage.prices import cheapest, price

CODES = ("pigeon", "swift", "barge")
GRAMS = (1, 500, 501, 1500, 2000, 2001, 15000, 15001, 19999, 20000, 21999, 30000, 30001)
PARCELS = [Parcel(*each) for each in product(GRAMS, (1, 11, 120), (False, True))]
# Of all that the code answered for these parcels before the refactoring.
DIGEST = "0251db8f2b626ef41735abe75d9f11b8ba1ac59b3902b7711ed1311726006fc0"


def answers(code):
    for parcel in PARCELS:
        try:
            yield price(code, parcel)
        except Refused:
            yield "refused"
        yield label(code, parcel, 4321)
        yield [arrives(code, parcel, date(2024, 3, day)).isoformat() for day in range(1, 8)]


def digest():
    everything = [*(list(answers(code)) for code in CODES), [cheapest(parcel) for parcel in PARCELS]]
    return hashlib.sha256(repr(everything).encode()).hexdigest()


class Checks(unittest.TestCase):
    def table(self):
        return self.enterContext(patch.dict(import_module("postage.carriers").CARRIERS))

    def test_behaviour_holds(self):
        self.assertEqual(digest(), DIGEST)

    def test_a_new_code_works_everywhere(self):
        table = self.table()
        for code in CODES:
            table["new"] = table[code]
            self.assertEqual(list(answers("new")), list(answers(code)))
        del table["barge"]
        self.assertEqual(cheapest(Parcel(25000)), "new")

    def test_a_removed_code_is_unknown(self):
        del self.table()["swift"]
        self.assertRaises(ValueError, price, "swift", Parcel(1))
        self.assertRaises(ValueError, label, "swift", Parcel(1), 1)
        self.assertRaises(ValueError, arrives, "swift", Parcel(1), date(2024, 3, 1))
        self.assertEqual(cheapest(Parcel(3000)), "barge")

    def test_no_other_module_names_a_carrier(self):
        for path in Path("postage").rglob("*.py"):
            if path.name != "carriers.py":
                self.assertIsNone(re.search("|".join(CODES), path.read_text(), re.IGNORECASE), path)


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    if not result.wasSuccessful() or result.skipped:
        sys.exit(1)
    print(f"All {result.testsRun} checks passed")
