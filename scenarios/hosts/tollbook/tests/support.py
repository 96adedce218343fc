import shutil
import tempfile
import unittest
from pathlib import Path

from tollbook import Book

DATA = Path(__file__).parent / "data"


class BookCase(unittest.TestCase):
    """A fresh book with a few plans and one customer, who is taxed at 20 percent."""

    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        self.book = Book.create(self.root / "book")
        self.book.add_plan("team", "EUR", 3000)
        self.book.add_plan("plus", "EUR", 6000)
        self.book.add_plan("annual", "EUR", 36500, months=12)
        self.book.add_plan("metered", "EUR", 1000, included=300, unit_price=2)
        self.book.set_rate("FR", "2020-01-01", 2000)
        self.book.add_customer("acme", "Acme", "EUR", "FR")

    def start(self, plan="team", on="2025-04-01", **options):
        """Subscribe acme as s1 and return its first invoice."""
        self.book.subscribe("s1", "acme", plan, on, **options)
        return self.bill(on)[0]

    def bill(self, on):
        return [self.book.invoice(number) for number in self.book.bill(on)]

    def reopen(self):
        self.book = Book(self.book.folder)
        return self.book

    def old_book(self):
        folder = self.root / "old"
        folder.mkdir()
        shutil.copyfile(DATA / "format1.jsonl", folder / "journal.jsonl")
        return Book(folder)


def lines(invoice):
    return [(line["start"], line["end"], line["net"]) for line in invoice["lines"]]


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]
