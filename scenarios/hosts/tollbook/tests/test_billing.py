from tollbook import NotFoundError, RuleError

from .support import BookCase, lines, pick


class RenewalTest(BookCase):
    def test_first_invoice(self):
        invoice = self.start(seats=2)
        self.assertEqual(lines(invoice), [("2025-04-01", "2025-05-01", 6000)])
        self.assertEqual(pick([invoice], "number", "tax", "due"), [("INV-0001", 1200, "2025-04-15")])

    def test_a_second_run_issues_nothing(self):
        self.start()
        self.assertEqual(self.bill("2025-04-30"), [])

    def test_a_late_run_catches_up(self):
        self.start()
        self.assertEqual(pick(self.bill("2025-06-02"), "date", "net"), [("2025-06-02", 3000)] * 2)
        self.assertEqual(self.book.verify(), [])

    def test_part_period_up_to_the_billing_day(self):
        invoice = self.start(on="2025-04-21", billing_day=1)
        self.assertEqual(lines(invoice), [("2025-04-21", "2025-05-01", 1000)])

    def test_short_month(self):
        self.assertEqual(lines(self.start(on="2025-01-31")), [("2025-01-31", "2025-02-28", 3000)])

    def test_coupon_skips_the_part_period_and_runs_out(self):
        self.book.add_coupon("half", 50, 2)
        self.book.subscribe("s1", "acme", "team", "2025-04-21", billing_day=1)
        self.book.grant_coupon("s1", "half")
        self.assertEqual([invoice["net"] for invoice in self.bill("2025-07-01")], [1000, 1500, 1500, 3000])

    def test_rate_of_the_invoice_date(self):
        self.book.set_rate("FR", "2025-05-01", 1000)
        self.assertEqual(self.start()["tax"], 600)
        self.assertEqual(self.bill("2025-05-01")[0]["tax"], 300)

    def test_preview_changes_nothing(self):
        self.start()
        preview = self.book.preview("2025-05-01")
        self.assertEqual(len(self.book.invoices()), 1)
        self.assertEqual(preview, self.bill("2025-05-01"))

    def test_plan_must_exist_in_the_customers_currency(self):
        self.book.add_plan("yen", "JPY", 3000)
        with self.assertRaises(RuleError):
            self.book.subscribe("s1", "acme", "yen", "2025-04-01")
        with self.assertRaises(NotFoundError):
            self.book.subscribe("s1", "acme", "gold", "2025-04-01")


class ChangeTest(BookCase):
    def test_upgrade(self):
        self.start()
        invoice = self.book.invoice(self.book.change("s1", "2025-04-21", plan="plus"))
        self.assertEqual(lines(invoice), [("2025-04-21", "2025-05-01", 2000)])
        self.assertEqual(pick(self.book.credit_notes(), "invoice", "net", "tax"), [("INV-0001", 1000, 200)])
        self.assertEqual(self.bill("2025-05-01")[0]["net"], 6000)

    def test_only_in_the_period_invoiced_last(self):
        self.start()
        self.bill("2025-05-01")
        for day in ("2025-04-20", "2025-06-01"):
            with self.subTest(day), self.assertRaises(RuleError):
                self.book.change("s1", day, seats=2)

    def test_another_length_must_be_scheduled(self):
        self.start()
        with self.assertRaises(RuleError):
            self.book.change("s1", "2025-04-10", plan="annual")
        self.book.schedule_plan("s1", "annual")
        self.assertEqual(lines(self.bill("2025-05-01")[0]), [("2025-05-01", "2026-05-01", 36500)])

    def test_cancel_at_the_end_of_the_period(self):
        self.start()
        self.assertEqual(self.book.cancel("s1", "2025-04-10"), "2025-05-01")
        self.assertEqual(self.bill("2025-08-01"), [])
        self.assertEqual(self.book.credit_notes(), [])


class UsageTest(BookCase):
    def test_billed_in_arrears_beyond_the_allowance(self):
        self.start("metered")
        self.book.record_usage("s1", "a", "2025-04-30", 350)
        self.book.record_usage("s1", "b", "2025-05-01", 900)
        self.assertEqual(lines(self.bill("2025-05-01")[0])[1:], [("2025-04-01", "2025-05-01", 100)])

    def test_late_records_share_their_periods_allowance(self):
        self.start("metered")
        self.book.record_usage("s1", "a", "2025-04-10", 250)
        self.bill("2025-05-01")
        self.book.record_usage("s1", "b", "2025-04-11", 80)
        self.assertEqual(lines(self.bill("2025-06-01")[0])[1:], [("2025-04-01", "2025-05-01", 60)])

    def test_part_period_has_part_of_the_allowance(self):
        self.start("metered", on="2025-04-21", billing_day=1)
        self.book.record_usage("s1", "a", "2025-04-25", 130)
        self.assertEqual(lines(self.bill("2025-05-01")[0])[1:], [("2025-04-21", "2025-05-01", 60)])

    def test_last_usage_after_the_end(self):
        self.start("metered")
        self.book.record_usage("s1", "a", "2025-04-10", 400)
        self.book.cancel("s1", "2025-04-12")
        self.assertEqual(pick(self.bill("2025-05-01"), "kind", "net"), [("usage", 200)])
        self.assertEqual(self.bill("2025-06-01"), [])

    def test_import_skips_known_keys(self):
        self.start("metered")
        text = "key,subscription,date,units\na,s1,2025-04-02,5\na,s1,2025-04-02,5\nb,s1,2025-04-03,1\n"
        self.assertEqual([self.book.import_usage(text) for _ in range(2)], [2, 0])
