"""The public interface. Dates are date objects or ISO strings; amounts are in minor units."""

from contextlib import contextmanager
from pathlib import Path

from . import (
    billing,
    catalog,
    closing,
    credits,
    documents,
    feed,
    files,
    importer,
    payments,
    reducer,
    snapshot,
    subscriptions,
    usage,
    verify,
)
from .dates import to_date
from .errors import DamagedError, NotFoundError, RuleError
from .journal import Entry, Journal
from .model import State, find
from .reports import aging, forecast, ledger, revenue, statement, taxes
from .transaction import Transaction

SNAPSHOT_EVERY = 200


class Book:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.journal = Journal(self.folder)
        if not self.journal.path.exists():
            raise NotFoundError(f"no book in {self.folder}")
        self._load()

    @classmethod
    def create(cls, folder) -> "Book":
        Path(folder).mkdir(parents=True, exist_ok=True)
        try:
            Journal(Path(folder)).path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            raise RuleError(f"there is a book in {folder} already") from None
        return cls(folder)

    @property
    def state(self) -> State:
        return self._at.state

    def _load(self) -> None:
        self._stamp = self.journal.stamp()
        at = snapshot.load(self.folder, self._stamp[1])
        for entry, offset in self.journal.read(at.offset):
            if entry.seq <= at.seq:
                raise DamagedError(f"transaction {entry.seq} follows {at.seq}")
            try:
                for event in entry.events:
                    reducer.apply(at.state, event)
            except (KeyError, TypeError, ValueError) as error:
                raise DamagedError(f"transaction {entry.seq} cannot be applied: {error!r}") from error
            at.seq, at.offset = entry.seq, offset
        self._at = at

    @contextmanager
    def _writing(self):
        with files.locked(self.folder):
            if self.journal.stamp() != self._stamp:
                self._load()
            yield

    @contextmanager
    def _transaction(self, dated=None, commit=True):
        """Run one command. `dated` is the date of the documents that it will issue."""
        with self._writing():
            if dated is not None:
                closing.require_open(self.state, to_date(dated))
            txn = Transaction(self.state)
            written = False
            try:
                yield txn
                if commit and txn.events:
                    self._append(Entry(self._at.seq + 1, txn.events))
                    written = True
            finally:
                if txn.events and not written:
                    self._load()

    def _append(self, entry: Entry) -> None:
        self._at.offset = self.journal.append(entry, self._at.offset)
        self._at.seq = entry.seq
        self._stamp = self.journal.stamp()
        if entry.seq % SNAPSHOT_EVERY == 0:
            snapshot.save(self.folder, self._at)

    # Catalog

    def add_plan(self, code, currency, price, months=1, included=0, unit_price=0) -> None:
        with self._transaction() as txn:
            catalog.add_plan(txn, code, currency, price, months, included, unit_price)

    def add_coupon(self, code, percent, cycles) -> None:
        with self._transaction() as txn:
            catalog.add_coupon(txn, code, percent, cycles)

    def set_rate(self, region, since, rate) -> None:
        with self._transaction() as txn:
            catalog.set_rate(txn, region, to_date(since), rate)

    def add_customer(self, id, name, currency, region, terms=14) -> None:
        with self._transaction() as txn:
            catalog.add_customer(txn, id, name, currency, region, terms)

    def update_customer(self, id, name=None, region=None, terms=None) -> None:
        with self._transaction() as txn:
            catalog.update_customer(txn, id, name, region, terms)

    # Subscriptions

    def subscribe(self, id, customer, plan, on, seats=1, billing_day=None) -> None:
        with self._transaction() as txn:
            subscriptions.start(txn, id, customer, plan, to_date(on), seats, billing_day)

    def change(self, id, on, plan=None, seats=None) -> str:
        with self._transaction(dated=on) as txn:
            return subscriptions.change(txn, id, to_date(on), plan, seats)

    def schedule_plan(self, id, plan) -> None:
        with self._transaction() as txn:
            subscriptions.schedule_plan(txn, id, plan)

    def grant_coupon(self, id, code) -> None:
        with self._transaction() as txn:
            subscriptions.grant_coupon(txn, id, code)

    def cancel(self, id, on, now=False) -> str:
        with self._transaction(dated=on if now else None) as txn:
            return subscriptions.cancel(txn, id, to_date(on), now).isoformat()

    def record_usage(self, id, key, on, units) -> bool:
        with self._transaction() as txn:
            return usage.record(txn, id, key, to_date(on), units)

    def import_usage(self, text) -> int:
        with self._transaction() as txn:
            return importer.import_usage(txn, text)

    # Documents

    def bill(self, on) -> list[str]:
        with self._transaction(dated=on) as txn:
            return billing.run(txn, to_date(on))

    def preview(self, on) -> list[dict]:
        """The invoices that bill(on) would issue. Changes nothing."""
        with self._transaction(dated=on, commit=False) as txn:
            return [self.invoice(number) for number in billing.run(txn, to_date(on))]

    def credit(self, number, on, net=None, line=0, reason="") -> str:
        """Credit net (plus its tax) of one line or, without net, all that is left of the invoice."""
        with self._transaction(dated=on) as txn:
            if net is None:
                return credits.credit_rest(txn, number, to_date(on), reason)
            return credits.credit_line(txn, number, to_date(on), net, line, reason)

    def pay(self, ref, customer, on, amount) -> bool:
        with self._transaction(dated=on) as txn:
            return payments.receive(txn, ref, customer, to_date(on), amount)

    def import_payments(self, text) -> int:
        with self._transaction() as txn:
            return importer.import_payments(txn, text)

    def close(self, month) -> None:
        with self._transaction() as txn:
            closing.close(txn, month)

    # Reading

    def invoice(self, number) -> dict:
        return documents.invoice_view(self.state, find(self.state.invoices, number, "invoice"))

    def invoices(self) -> list[dict]:
        return [self.invoice(number) for number in self.state.invoices]

    def credit_notes(self) -> list[dict]:
        return [documents.note_view(note) for note in self.state.notes.values()]

    def customer_credit(self, id) -> int:
        return find(self.state.customers, id, "customer").credit

    def aging(self, as_of) -> list[dict]:
        return aging.rows(self.state, to_date(as_of))

    def statement(self, customer, through) -> list[dict]:
        return statement.rows(self.state, customer, to_date(through))

    def ledger(self, month) -> list[dict]:
        return ledger.rows(self.state, month)

    def taxes(self, month) -> list[dict]:
        return taxes.rows(self.state, month)

    def revenue(self, month) -> list[dict]:
        return revenue.rows(self.state, month)

    def forecast(self, through) -> list[dict]:
        return forecast.rows(self.state, to_date(through))

    def verify(self) -> list[str]:
        return verify.problems(self.state)

    # Storage

    def snapshot(self) -> None:
        with self._writing():
            snapshot.save(self.folder, self._at)

    def pull(self, consumer, limit=None) -> list[dict]:
        with self._writing():
            return feed.pull(self.folder, self.journal, consumer, limit)

    def consumers(self) -> dict[str, int]:
        return feed.consumers(self.folder)
