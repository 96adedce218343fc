"""The kinds of app that `pxbench init` recognises. `registry.py` lists them."""
