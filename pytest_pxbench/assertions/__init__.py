"""What must hold once a finding is fixed, in plain Playwright.

`pxbench replay` calls these functions, and `--as-test` copies their source into the test that it writes. So they use
nothing of this package but each other.
"""
