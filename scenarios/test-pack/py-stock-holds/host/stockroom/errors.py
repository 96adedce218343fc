class StockError(Exception):
    """The stock cannot do what was asked."""


class OutOfStock(StockError):
    def __init__(self, sku, missing):
        super().__init__(f"{sku}: {missing} short")
        self.sku = sku
        self.missing = missing
