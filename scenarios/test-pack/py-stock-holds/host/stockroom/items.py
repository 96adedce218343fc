from collections import Counter


def normal_sku(sku):
    return sku.strip().upper()


def normal_items(items):
    """A checked copy of `items`, with one entry for each SKU."""
    merged = Counter()
    for sku, quantity in items.items():
        if type(quantity) is not int or quantity <= 0:
            raise ValueError(f"{sku}: {quantity!r} is not a quantity")
        merged[normal_sku(sku)] += quantity
    return merged
