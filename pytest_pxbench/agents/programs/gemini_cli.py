"""Google's Gemini CLI."""

import json

from pytest_pxbench.agents.programs.base import Launch, LaunchRequest, Program, from_npm
from pytest_pxbench.providers.gemini import GEMINI


def _launch(request: LaunchRequest) -> Launch:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
        "tools": {"exclude": [] if request.web_search else ["google_web_search", "web_fetch"]},
    }
    return Launch(
        [
            request.tools / "node_modules/.bin/gemini",
            "--yolo",
            "--output-format=stream-json",
            f"--model={request.model}",
        ],
        stdin=request.brief,
        env={"GEMINI_CLI_TRUST_WORKSPACE": "true"},
        home={".gemini/settings.json": json.dumps(settings)},
    )


PROGRAM = Program(
    name="gemini-cli",
    version="0.72.0",
    install=from_npm("@google/gemini-cli"),
    starts="node_modules/.bin/gemini --version",
    providers=(GEMINI,),
    launch=_launch,
)
