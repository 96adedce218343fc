"""The command line: python3 -m tollbook BOOK COMMAND ..."""

import argparse
import csv
import json
import sys
from pathlib import Path

from . import documents, money
from .book import Book
from .errors import BillingError
from .model import find
from .reports import aging, forecast, ledger, revenue, statement, taxes

_COMMANDS = {}
_REPORTS = {"aging": aging, "forecast": forecast, "ledger": ledger, "revenue": revenue, "taxes": taxes}


def _command(name: str, *arguments: str):
    """Register a command. "x" is positional, "--x" takes a value and "--x?" is a switch; ":int" marks a number."""

    def register(function):
        _COMMANDS[name] = (function, arguments)
        return function

    return register


def _given(args, *names) -> dict:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _write_csv(columns: list[str], rows: list[dict]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        writer.writerow(
            money.show(row[name], row["currency"]) if isinstance(row[name], int) and name != "rate" else row[name]
            for name in columns
        )


@_command("init")
def _init(book, args):
    print(f"created {book.folder}")


@_command("plan", "code", "currency", "price", "--months:int", "--included:int", "--unit-price")
def _plan(book, args):
    price, unit_price = (money.parse(text, args.currency) for text in (args.price, args.unit_price or "0"))
    book.add_plan(args.code, args.currency, price, unit_price=unit_price, **_given(args, "months", "included"))


@_command("coupon", "code", "percent:int", "cycles:int")
def _coupon(book, args):
    book.add_coupon(args.code, args.percent, args.cycles)


@_command("rate", "region", "since", "rate:int")
def _rate(book, args):
    book.set_rate(args.region, args.since, args.rate)


@_command("customer", "id", "name", "currency", "region", "--terms:int")
def _customer(book, args):
    book.add_customer(args.id, args.name, args.currency, args.region, **_given(args, "terms"))


@_command("update", "id", "--name", "--region", "--terms:int")
def _update(book, args):
    book.update_customer(args.id, args.name, args.region, args.terms)


@_command("subscribe", "id", "customer", "plan", "date", "--seats:int", "--billing-day:int")
def _subscribe(book, args):
    book.subscribe(args.id, args.customer, args.plan, args.date, **_given(args, "seats", "billing_day"))


@_command("change", "id", "date", "--plan", "--seats:int")
def _change(book, args):
    print(book.change(args.id, args.date, args.plan, args.seats))


@_command("schedule", "id", "plan")
def _schedule(book, args):
    book.schedule_plan(args.id, args.plan)


@_command("grant", "id", "coupon")
def _grant(book, args):
    book.grant_coupon(args.id, args.coupon)


@_command("cancel", "id", "date", "--now?")
def _cancel(book, args):
    print(f"ends on {book.cancel(args.id, args.date, args.now)}")


@_command("bill", "date", "--preview?")
def _bill(book, args):
    views = book.preview(args.date) if args.preview else [book.invoice(number) for number in book.bill(args.date)]
    _write_csv(["number", "customer", "currency", "total"], views)


@_command("credit", "invoice", "date", "--net", "--line:int", "--reason")
def _credit(book, args):
    net = None if args.net is None else money.parse(args.net, book.invoice(args.invoice)["currency"])
    print(book.credit(args.invoice, args.date, net, **_given(args, "line", "reason")))


@_command("pay", "ref", "customer", "date", "amount")
def _pay(book, args):
    currency = find(book.state.customers, args.customer, "customer").currency
    book.pay(args.ref, args.customer, args.date, money.parse(args.amount, currency))


@_command("import-payments", "file")
def _import_payments(book, args):
    print(f"{book.import_payments(Path(args.file).read_text(encoding='utf-8'))} new")


@_command("import-usage", "file")
def _import_usage(book, args):
    print(f"{book.import_usage(Path(args.file).read_text(encoding='utf-8'))} new")


@_command("close", "month")
def _close(book, args):
    book.close(args.month)


@_command("show", "invoice")
def _show(book, args):
    print(documents.invoice_text(book.invoice(args.invoice)))


@_command("invoices")
def _invoices(book, args):
    _write_csv(["number", "customer", "date", "due", "currency", "total", "open", "status"], book.invoices())


@_command("report", "name", "when")
def _report(book, args):
    columns = find(_REPORTS, args.name, "report").COLUMNS
    _write_csv(columns, getattr(book, args.name)(args.when))


@_command("statement", "customer", "through")
def _statement(book, args):
    _write_csv(statement.COLUMNS, book.statement(args.customer, args.through))


@_command("pull", "consumer", "--limit:int")
def _pull(book, args):
    for item in book.pull(args.consumer, args.limit):
        print(json.dumps(item))


@_command("snapshot")
def _snapshot(book, args):
    book.snapshot()


@_command("verify")
def _verify(book, args):
    problems = book.verify()
    print("\n".join(problems) or "ok")
    return 1 if problems else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tollbook")
    parser.add_argument("book", help="the book's folder")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (_, arguments) in _COMMANDS.items():
        command = commands.add_parser(name)
        for argument in arguments:
            if argument.endswith("?"):
                command.add_argument(argument[:-1], action="store_true")
            else:
                command.add_argument(argument.removesuffix(":int"), type=int if argument.endswith(":int") else str)
    return parser


def main(argv: list[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        book = Book.create(args.book) if args.command == "init" else Book(args.book)
        return _COMMANDS[args.command][0](book, args) or 0
    except (BillingError, OSError) as error:
        print(f"tollbook: {error}", file=sys.stderr)
        return 1
