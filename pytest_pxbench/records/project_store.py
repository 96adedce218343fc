"""`.pxbench/`: what a project has learnt of its scenarios, kept across runs. It is meant to be committed."""

from pathlib import Path

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.base import FORMAT
from pytest_pxbench.records.noise import Study
from pytest_pxbench.records.run_folder import load
from pytest_pxbench.text import digest, slug

FOLDER = ".pxbench"


class Store:
    def __init__(self, cwd: Path) -> None:
        self.path = cwd / FOLDER

    def check_file(self, scenario: str, key: str) -> Path:
        return self.path / "checks" / f"{scenario}-{key}.json"

    def history_file(self, scenario: str, fingerprint: str) -> Path:
        return self.path / "audits" / f"{scenario}-{fingerprint}.json"

    def study_file(self, study: Study) -> Path:
        key = digest(study.agent, study.scope, *study.judges)[:6]
        return self.path / "noise" / f"{study.scenario}-{slug(study.agent.partition(':')[0])}-{key}.json"

    def keep(self, study: Study) -> None:
        """Save a study. One that measures one kind of noise keeps an earlier study's figure for the other kind."""
        path = self.study_file(study)
        if (earlier := load(Study, path)) and earlier.fingerprint == study.fingerprint:
            kept = ("total", "scorer", "rescorings")
            study = study.model_copy(update={name: getattr(study, name) or getattr(earlier, name) for name in kept})
        study.save(path)

    def studies(self) -> list[Study]:
        studies = [study for path in sorted(self.path.glob("noise/*.json")) if (study := load(Study, path))]
        if any(study.format > FORMAT for study in studies):
            raise Refusal(f"{self.path} was written by a newer pytest-pxbench. Upgrade to read it.")
        return studies
