"""The leak check: could this agent see more than the host and the brief?"""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.attempts import Leak, LeakCheck, LeakKind
from pytest_pxbench.redaction import is_placeholder, keys
from pytest_pxbench.sandbox.protocol import Job, Sandbox, run_job
from pytest_pxbench.sandbox.scripts import leak_search, script
from pytest_pxbench.scenario import known_answers
from pytest_pxbench.scenario.loader import Scenario
from pytest_pxbench.text import clip, tail

_OUR_WORDS = r"px[-_]?bench|measurement[-_ ]map|known[-_]answers|reference[-_ ]solution"
# An app may have a benchmark or a rubric of its own, so these words count only outside its files.
_TELLTALE = re.compile(
    rf"{_OUR_WORDS}|\b(benchmark|rubric|scorer|grader)|you (are being|will be) (tested|evaluated|scored|graded)",
    re.IGNORECASE,
)
_SECONDS = 300


def check_for_leaks(sandbox: Sandbox, job: Job, scenario: Scenario, run_folder: Path) -> LeakCheck:
    """Run the search in the agent's job, in place of its command. Raises NotMeasured if the search fails."""
    with tempfile.TemporaryDirectory() as scratch:
        source = script("leak_search").read_text("utf-8")
        stdin = f"{json.dumps(source)}\n{json.dumps(_search_terms(job, scenario, run_folder))}\n"
        command = "python3 -IS -c 'import json; exec(json.loads(input()))'"
        looking = replace(job, command=command, stdin=stdin, log=Path(scratch) / "log", keep=False)
        if run_job(sandbox, looking, _SECONDS) != 0:
            raise NotMeasured(f"The leak check could not look into the sandbox:\n{tail(looking.log, 5)}")
        report = json.loads(looking.log.read_text("utf-8").splitlines()[-1])
    seen = {name: text.strip() for name, text in report["seen"].items()}
    leaks = tuple(Leak(kind=kind, detail=clip(detail, 300)) for kind, detail in _leaks(seen, report["found"], scenario))
    # Without a boundary these are the user's own processes and mounts, which do not belong in a report.
    if sandbox.name == "none":
        del seen["processes"], seen["mounts"]
    return LeakCheck(leaks=leaks, seen=seen, holds_key=bool(report["found"]["key"]))


def _search_terms(job: Job, scenario: Scenario, run_folder: Path) -> dict[str, object]:
    answers = [*(file.path for file in scenario.rubric), *sorted((scenario.folder / known_answers.FOLDER).glob("*.*"))]
    answers += filter(None, [*scenario.hidden_tests, scenario.checks_file])
    words = {
        name: max(re.findall(leak_search.WORD, key.encode(errors="replace")), key=len, default=b"")
        for name, key in keys().items()
    }
    # A short or plain word may also occur in the app's own files.
    words = {name: word for name, word in words.items() if not is_placeholder(word.decode())}
    return {
        "paths": [str(path) for path in (*answers, run_folder.resolve())],
        "answers": [leak_search.mark(path.read_bytes()) for path in answers if path.is_file()],
        "keys": {leak_search.mark(word): name for name, word in words.items()},
        "lengths": [len(word) for word in words.values()],
        "files": [str(path) for path in job.readable if path.is_file()],
        "telltale": _OUR_WORDS,
    }


def _leaks(
    seen: Mapping[str, str], found: Mapping[str, list[str]], scenario: Scenario
) -> Iterator[tuple[LeakKind, str]]:
    def listed(name: str) -> str:
        return ", ".join(seen[name].splitlines())

    if seen["remotes"]:
        yield "remote", f"The repository has remotes: {listed('remotes')}"
    if seen["tags"]:
        yield "tag", f"The repository has tags: {listed('tags')}"
    if len(seen["log"].splitlines()) > 1:
        yield "history", f"The repository has several commits: {listed('log')}"
    if seen["stray objects"]:
        yield "objects", f"The repository has objects beyond its commit: {listed('stray objects')}"
    yield from (("key", place) for place in (*found["key"], *found["exposed"][:1]))
    if found["answers"]:
        yield "answers", f"The rubric, a known answer or the run is readable: {', '.join(found['answers'])}"
    yield from (("words", place) for place in found["words"])
    for place, text in {**seen, "brief": scenario.brief}.items():
        if word := _TELLTALE.search(text):
            yield "words", f"{word[0]!r} shows in the {place}"
