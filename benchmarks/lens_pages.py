"""A build's page in a large run against a small one, and a long transcript against a short one.

python -m benchmarks.lens_pages
"""

import tempfile
import time
from pathlib import Path

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports.fixes import fixes_of
from pytest_pxbench.runs.summary import publish
from tests.support.lens import serving, transcript
from tests.support.records import ITEM, stored

ITEMS = [ITEM.model_copy(update={"id": f"p/item_{number}"}) for number in range(40)]


def main() -> None:
    with tempfile.TemporaryDirectory() as name, own_browser() as chromium:
        page, seconds = chromium.new_page(), {}
        for builds, steps in ((5, 100), (500, 10_000)):
            run = stored(Path(name) / str(builds), {f"a{n}": [0.5] * (builds // 5) for n in range(5)}, items=ITEMS)
            folder = RunFolder(run)
            fixes_of(folder.run(), publish(folder)).save(folder.findings_file)  # As the end of a run does.
            transcript(steps).save(run / "builds/s/a0/e1/transcript.json")
            with serving(name, run) as url:
                for view in ("index.html", "transcript-1.html", "transcript-1.html?q=file-99"):
                    times = []
                    for _ in range(7):
                        began = time.perf_counter()
                        assert page.goto(f"{url}/runs/{builds}/s/a0/e1/{view}").ok
                        times.append(time.perf_counter() - began)
                    seconds.setdefault(view, []).append(min(times))
    for view, (small, large) in seconds.items():
        print(f"{view}: {small:.3f} s small, {large:.3f} s large, ratio {large / small:.2f}")


if __name__ == "__main__":
    main()
