from .errors import OutOfStock, StockError
from .reorder import reorder_list
from .stock import Movement, Stock

__all__ = ["Movement", "OutOfStock", "Stock", "StockError", "reorder_list"]
