from .items import normal_sku


def reorder_list(stock, minimums):
    """How many of each SKU would bring it back to its minimum."""
    short = {normal_sku(sku): minimum - stock.on_hand(sku) for sku, minimum in minimums.items()}
    return {sku: count for sku, count in sorted(short.items()) if count > 0}
