import sys
from datetime import time

from .board import board
from .piers import PIERS
from .settings import read_settings

if len(sys.argv) != 3 or sys.argv[1] not in PIERS:
    sys.exit(f"usage: board {'|'.join(PIERS)} HH:MM")
print("\n".join(board(sys.argv[1], time.fromisoformat(sys.argv[2]), read_settings())))
