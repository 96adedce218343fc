from tollbook import NotFoundError, RuleError

from .support import BookCase, pick


class CreditTest(BookCase):
    def test_reduces_the_open_amount_first(self):
        self.start()
        self.book.pay("p1", "acme", "2025-04-02", 3000)
        self.book.credit("INV-0001", "2025-04-03", 1000)
        self.assertEqual(self.book.invoice("INV-0001")["status"], "settled")
        self.assertEqual(self.book.customer_credit("acme"), 600)

    def test_no_more_than_is_left(self):
        self.start()
        self.book.credit("INV-0001", "2025-04-03", 2500)
        with self.assertRaises(RuleError):
            self.book.credit("INV-0001", "2025-04-03", 501)

    def test_the_rest(self):
        self.start()
        self.book.credit("INV-0001", "2025-04-03", 1000)
        self.book.credit("INV-0001", "2025-04-04")
        self.assertEqual(pick(self.book.credit_notes(), "net", "tax"), [(1000, 200), (2000, 400)])
        with self.assertRaises(RuleError):
            self.book.credit("INV-0001", "2025-04-05")

    def test_keeps_the_invoices_rate(self):
        self.start()
        self.book.set_rate("FR", "2025-04-02", 500)
        self.book.credit("INV-0001", "2025-04-03", 1000)
        self.assertEqual(self.book.credit_notes()[0]["tax"], 200)

    def test_cancelling_credits_the_latest_change(self):
        self.start()
        self.book.change("s1", "2025-04-11", plan="plus")
        self.book.cancel("s1", "2025-04-21", now=True)
        self.assertEqual(pick(self.book.credit_notes(), "invoice", "net"), [("INV-0001", 2000), ("INV-0002", 2000)])
        self.assertEqual(self.book.verify(), [])


class PaymentTest(BookCase):
    def test_oldest_first(self):
        self.start()
        self.bill("2025-05-01")
        self.book.pay("p1", "acme", "2025-05-02", 4000)
        self.assertEqual([invoice["open"] for invoice in self.book.invoices()], [0, 3200])

    def test_surplus_pays_the_next_invoice(self):
        self.start()
        self.book.pay("p1", "acme", "2025-04-02", 4000)
        self.assertEqual(pick(self.bill("2025-05-01"), "credit_applied", "open"), [(400, 3200)])
        self.assertEqual(self.book.customer_credit("acme"), 0)

    def test_a_reference_is_taken_once(self):
        self.assertTrue(self.book.pay("p1", "acme", "2025-04-02", 100))
        self.assertFalse(self.book.pay("p1", "acme", "2025-04-02", 100))
        with self.assertRaises(RuleError):
            self.book.pay("p1", "acme", "2025-04-02", 200)

    def test_import_is_all_or_nothing(self):
        text = "ref,customer,date,amount\np1,acme,2025-04-02,10.00\n"
        with self.assertRaises(NotFoundError):
            self.book.import_payments(text + "p2,nobody,2025-04-02,1.00\n")
        self.assertEqual(self.book.customer_credit("acme"), 0)
        self.assertEqual(self.book.import_payments(text), 1)
