from tollbook import ClosedError

from .support import BookCase, pick


class ReportTest(BookCase):
    def setUp(self):
        super().setUp()
        self.start(on="2025-04-21")
        self.book.pay("p1", "acme", "2025-05-10", 1000)
        self.book.credit("INV-0001", "2025-05-12", 500)

    def test_aging_looks_back(self):
        self.assertEqual(self.book.aging("2025-04-20"), [])
        self.assertEqual(pick(self.book.aging("2025-05-05"), "current", "late_30"), [(3600, 0)])
        self.assertEqual(pick(self.book.aging("2025-05-11"), "current", "late_30"), [(0, 2600)])

    def test_statement(self):
        rows = self.book.statement("acme", "2025-05-31")
        self.assertEqual(pick(rows, "document", "balance"), [("INV-0001", 3600), ("p1", 2600), ("CN-0001", 2000)])

    def test_ledger(self):
        rows = pick(self.book.ledger("2025-04"), "account", "amount")
        self.assertEqual(rows, [("receivable:acme", 3600), ("sales", -3000), ("tax:FR", -600)])
        self.assertEqual(sum(row["amount"] for row in self.book.ledger("2025-05")), 0)

    def test_taxes(self):
        self.assertEqual(pick(self.book.taxes("2025-05"), "region", "rate", "net", "tax"), [("FR", 2000, -500, -100)])

    def test_revenue_is_earned_by_days(self):
        self.assertEqual(pick(self.book.revenue("2025-04"), "revenue"), [(1000,)])
        self.assertEqual(pick(self.book.revenue("2025-05"), "earned", "credited"), [(2000, 500)])

    def test_forecast(self):
        self.book.schedule_plan("s1", "annual")
        rows = pick(self.book.forecast("2026-05-21"), "start", "net")
        self.assertEqual(rows, [("2025-05-21", 36500), ("2026-05-21", 36500)])


class ClosingTest(BookCase):
    def test_no_documents_in_a_closed_month(self):
        self.start()
        self.book.close("2025-04")
        for action in (
            lambda: self.book.bill("2025-04-30"),
            lambda: self.book.pay("p1", "acme", "2025-04-30", 100),
            lambda: self.book.credit("INV-0001", "2025-04-30"),
            lambda: self.book.cancel("s1", "2025-04-30", now=True),
            lambda: self.book.close("2025-03"),
        ):
            with self.assertRaises(ClosedError):
                action()

    def test_late_invoice_earns_in_its_own_month(self):
        self.book.close("2025-04")
        self.book.subscribe("s1", "acme", "team", "2025-04-21")
        self.bill("2025-05-02")
        self.assertEqual(self.book.revenue("2025-04"), [])
        self.assertEqual(pick(self.book.revenue("2025-05"), "revenue"), [(3000,)])
