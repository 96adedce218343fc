from tollbook import Book, DamagedError, LockedError, files

from .support import BookCase, pick


class JournalTest(BookCase):
    def append(self, data):
        with open(self.book.journal.path, "ab") as handle:
            handle.write(data)

    def test_torn_line_is_replaced(self):
        self.append(b'{"v":2,"seq":7,"ev')
        self.reopen()
        self.start()
        self.assertEqual(len(self.reopen().invoices()), 1)

    def test_damaged_line(self):
        self.append(b"not json\n")
        with self.assertRaises(DamagedError):
            self.reopen()

    def test_a_writer_sees_what_others_wrote(self):
        other = Book(self.book.folder)
        self.start()
        self.assertEqual(other.bill("2025-05-01"), ["INV-0002"])

    def test_one_writer_at_a_time(self):
        with files.locked(self.book.folder), self.assertRaises(LockedError):
            self.book.close("2025-01")

    def test_snapshot_gives_the_same_state(self):
        self.start("metered")
        self.book.record_usage("s1", "a", "2025-04-03", 400)
        self.book.snapshot()
        self.bill("2025-05-01")
        state = self.book.state
        self.assertEqual(self.reopen().state, state)
        self.assertEqual(self.book.journal.lines_read, 1)

    def test_unreadable_snapshot_is_ignored(self):
        self.start()
        (self.book.folder / "snapshot.json").write_text("{")
        self.assertEqual(len(self.reopen().invoices()), 1)

    def test_feed(self):
        self.assertEqual(pick(self.book.pull("crm", limit=2), "seq"), [(1,), (2,)])
        self.assertEqual(len(self.book.pull("crm")), 4)
        self.assertEqual(self.book.pull("crm"), [])
        self.assertEqual(self.book.consumers(), {"crm": 6})


class FormatOneTest(BookCase):
    def test_opens(self):
        book = self.old_book()
        self.assertEqual(pick(book.invoices(), "total", "open"), [(2380, 0), (3570, 856)])
        self.assertEqual(book.verify(), [])

    def test_carries_on_in_the_current_format(self):
        book = self.old_book()
        self.assertEqual(book.bill("2023-03-05"), ["INV-0003"])
        self.assertEqual(Book(book.folder).pull("crm")[-1]["seq"], 13)
