import sys
from pathlib import Path

from .ledger import statement

if len(sys.argv) != 2:
    sys.exit("usage: python3 -m tabsplit FILE")
try:
    print("\n".join(statement(Path(sys.argv[1]).read_text().splitlines())))
except (OSError, ValueError) as error:
    sys.exit(f"tabsplit: {error}")
