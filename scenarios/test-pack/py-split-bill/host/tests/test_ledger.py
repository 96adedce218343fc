import unittest

from tabsplit.ledger import statement
from tabsplit.money import parse_amount
from tabsplit.shares import split

HEADER = "paid_by,amount,shared_by"


class LedgerTest(unittest.TestCase):
    def test_even_split(self):
        self.assertEqual(statement([HEADER, "attic,30,attic garden"]), ["attic 15.00", "garden -15.00"])

    def test_weights(self):
        self.assertEqual(split(900, {"attic": 2, "garden": 1}), {"attic": 600, "garden": 300})

    def test_bad_amount(self):
        with self.assertRaises(ValueError):
            parse_amount("1.005")
