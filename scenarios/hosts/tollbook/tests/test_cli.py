import contextlib
import io

from tollbook import cli

from .support import BookCase


class CommandLineTest(BookCase):
    def run_cli(self, *argv):
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            status = cli.main([str(self.book.folder), *argv])
        return status, output.getvalue()

    def test_bill_and_show(self):
        self.run_cli("subscribe", "s1", "acme", "team", "2025-04-01", "--seats", "2")
        self.assertEqual(self.run_cli("bill", "2025-04-01")[1].splitlines()[1], "INV-0001,acme,EUR,72.00")
        self.assertIn("due 2025-04-15", self.run_cli("show", "INV-0001")[1])
        self.assertEqual(self.run_cli("verify"), (0, "ok\n"))

    def test_report(self):
        self.start()
        expected = "region,currency,rate,net,tax\nFR,EUR,2000,30.00,6.00\n"
        self.assertEqual(self.run_cli("report", "taxes", "2025-04"), (0, expected))

    def test_errors_have_no_traceback(self):
        self.assertEqual(self.run_cli("show", "INV-0009"), (1, "tollbook: no invoice 'INV-0009'\n"))
