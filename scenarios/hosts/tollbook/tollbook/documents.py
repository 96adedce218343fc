"""Invoices and credit notes as plain values and as text."""

from . import invoicing, money
from .model import CreditNote, Invoice, State


def status(invoice: Invoice) -> str:
    return "open" if invoice.open_amount() else "settled"


def invoice_view(state: State, invoice: Invoice) -> dict:
    customer = state.customers[invoice.customer]
    return {
        "number": invoice.number,
        "kind": invoice.kind,
        "customer": customer.id,
        "subscription": invoice.subscription,
        "currency": customer.currency,
        "region": customer.region,
        "date": invoice.on.isoformat(),
        "due": invoicing.due_date(state, invoice).isoformat(),
        "lines": [
            {
                "kind": line.kind,
                "plan": line.plan,
                "start": line.start.isoformat(),
                "end": line.end.isoformat(),
                "quantity": line.quantity,
                "discount": line.discount,
                "net": line.net,
                "tax": line.tax,
            }
            for line in invoice.lines
        ],
        "net": invoice.net,
        "tax": invoice.tax,
        "total": invoice.total,
        "credit_applied": invoice.credit_applied,
        "open": invoice.open_amount(),
        "status": status(invoice),
    }


def note_view(note: CreditNote) -> dict:
    return {
        "number": note.number,
        "invoice": note.invoice,
        "date": note.on.isoformat(),
        "reason": note.reason,
        "net": note.net,
        "tax": note.tax,
        "total": note.total,
    }


def invoice_text(view: dict) -> str:
    def row(label, amount):
        return f"{label:<56}{money.show(amount, view['currency']):>12}"

    rows = [
        f"Invoice {view['number']} ({view['status']})",
        f"Customer {view['customer']}, {view['region']}",
        f"Issued {view['date']}, due {view['due']}",
        "",
    ]
    for line in view["lines"]:
        label = f"{line['plan']} {line['kind']} x{line['quantity']}, {line['start']} to {line['end']}"
        rows.append(row(label, line["net"] + line["discount"]))
        if line["discount"]:
            rows.append(row("  discount", -line["discount"]))
    rows += [row("Tax", view["tax"]), row(f"Total {view['currency']}", view["total"]), row("To pay", view["open"])]
    return "\n".join(rows)
