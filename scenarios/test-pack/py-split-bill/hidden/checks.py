import sys
import unittest

sys.path.append(".")
from tabsplit.ledger import balances, statement
from tabsplit.money import format_amount, parse_amount
from tabsplit.shares import split


class Checks(unittest.TestCase):
    def test_report(self):
        lines = ["paid_by,amount,shared_by", "kitchen,100.00,kitchen attic garden"]
        self.assertEqual(statement(lines), ["attic -33.33", "garden -33.33", "kitchen 66.66"])

    def test_amounts_are_exact(self):
        for cents in range(-2500, 2500):
            text = f"{cents / 100:.2f}"
            self.assertEqual((parse_amount(text), format_amount(cents)), (cents, text))
        self.assertEqual([parse_amount(text) for text in ("4.1", "-0.5", " 7 ")], [410, -50, 700])

    def test_largest_loss_gets_the_cent(self):
        self.assertEqual(split(100, {"a": 1, "b": 2}), {"a": 33, "b": 67})
        self.assertEqual(split(10, {"a": 4, "b": 2, "c": 1}), {"a": 6, "b": 3, "c": 1})

    def test_ties_go_to_the_first_listed(self):
        self.assertEqual(
            list(split(5, {"n": 0, "z": 1, "m": 1, "a": 1}).items()), [("n", 0), ("z", 2), ("m", 2), ("a", 1)]
        )

    def test_refunds_undo_receipts(self):
        weights = {"a": 3, "b": 1, "c": 3}
        for cents in range(200):
            shares = split(cents, weights)
            self.assertEqual(sum(shares.values()), cents)
            rows = [f"a,{sign}{cents / 100:.2f},a:3 b c:3" for sign in ("", "-")]
            self.assertFalse(any(balances(["paid_by,amount,shared_by", *rows]).values()))

    def test_bad_input_is_still_refused(self):
        for text in ("1.005", "1e3", "nan", ""):
            self.assertRaises(ValueError, parse_amount, text)
        for weights in ({}, {"a": 0}, {"a": 2, "b": -1}):
            self.assertRaises(ValueError, split, 100, weights)


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    if not result.wasSuccessful() or result.skipped:
        sys.exit(1)
    print(f"All {result.testsRun} checks passed")
