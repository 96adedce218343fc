"""OpenAI's Codex CLI."""

import json

from pytest_pxbench.agents.programs.base import Launch, LaunchRequest, Program, from_npm
from pytest_pxbench.providers.openai import OPENAI


def _launch(request: LaunchRequest) -> Launch:
    settings = {
        # The built-in provider tries websockets first.
        "model_provider": "api",
        "model_providers.api.name": "api",
        "model_providers.api.base_url": request.env["OPENAI_BASE_URL"],
        "model_providers.api.env_key": "OPENAI_API_KEY",
        "model_providers.api.wire_api": "responses",
        "web_search": "live" if request.web_search else "disabled",
        "features.plugins": False,
        "analytics.enabled": False,
    }
    headless = ["exec", "--dangerously-bypass-approvals-and-sandbox", "--skip-git-repo-check", "--json"]
    overrides = [f"--config={key}={json.dumps(value)}" for key, value in settings.items()]
    return Launch(
        [request.tools / "node_modules/.bin/codex", *headless, *overrides, f"--model={request.model}"],
        stdin=request.brief,
    )


PROGRAM = Program(
    name="codex",
    version="0.177.3",
    install=from_npm("@openai/codex"),
    starts="node_modules/.bin/codex --version",
    providers=(OPENAI,),
    translated_from=OPENAI,
    launch=_launch,
)
