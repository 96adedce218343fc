"""Serve the app with `python -m toolshed`."""

import os

from . import create_app

if __name__ == "__main__":
    port = int(os.environ.get("PORT") or 4400)
    create_app().run(host="127.0.0.1", port=port, threaded=True, use_reloader=False)
