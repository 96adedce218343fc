import unittest
from datetime import date

from tollbook import RuleError, dates, money


class MoneyTest(unittest.TestCase):
    def test_parse_follows_the_currency(self):
        self.assertEqual(money.parse("12.5", "EUR"), 1250)
        self.assertEqual(money.parse("1200", "JPY"), 1200)
        self.assertEqual(money.parse("-0.005", "KWD"), -5)

    def test_parse_refuses_what_is_not_an_amount(self):
        for text in ("1.234", "", "1,00", "1e3"):
            with self.subTest(text), self.assertRaises(RuleError):
                money.parse(text, "EUR")

    def test_show(self):
        self.assertEqual(money.show(-5, "EUR"), "-0.05")
        self.assertEqual(money.show(1200, "JPY"), "1200")

    def test_halves_round_away_from_zero(self):
        self.assertEqual([money.share(n, 1, 2) for n in (1, 3, -1, 4)], [1, 2, -1, 2])

    def test_allocate_loses_nothing(self):
        self.assertEqual(money.allocate(100, [1, 1, 1]), [34, 33, 33])
        self.assertEqual(money.allocate(5, [1, 0, 2]), [2, 0, 3])
        self.assertEqual(money.allocate(0, [0, 0]), [0, 0])


class DatesTest(unittest.TestCase):
    def test_add_months(self):
        self.assertEqual(dates.add_months(date(2024, 1, 31), 1), date(2024, 2, 29))
        self.assertEqual(dates.add_months(date(2024, 1, 15), -3), date(2023, 10, 15))

    def test_next_on_day(self):
        self.assertEqual(dates.next_on_day(date(2025, 12, 20), 1), date(2026, 1, 1))
        self.assertEqual(dates.next_on_day(date(2025, 3, 5), 5), date(2025, 3, 5))

    def test_split_by_month(self):
        period = dates.Period(date(2025, 1, 20), date(2025, 3, 3))
        self.assertEqual([piece.days for piece in dates.split_by_month(period)], [12, 28, 2])

    def test_bad_date(self):
        with self.assertRaises(RuleError):
            dates.to_date("2025-02-30")
