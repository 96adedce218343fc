"""opencode, on any provider."""

import json

from pytest_pxbench.agents.programs.base import Launch, LaunchRequest, Program, from_npm
from pytest_pxbench.providers.gemini import GEMINI
from pytest_pxbench.providers.openai import OPENAI
from pytest_pxbench.providers.registry import PROVIDERS


def _launch(request: LaunchRequest) -> Launch:
    provider = request.provider
    name = "gateway" if request.is_translated else "google" if provider is GEMINI else provider.name
    protocol = {"npm": "@ai-sdk/openai-compatible"} if request.is_translated else {}
    variable, ending = next(iter(provider.base_variables.items()))
    options = {
        "baseURL": request.env[variable].removesuffix(ending) + provider.version,
        "apiKey": request.env[provider.key_variables[0]],
    }
    web = "allow" if request.web_search else "deny"
    settings = {
        "provider": {name: {"options": options, "models": {request.model: {}}, **protocol}},
        "enabled_providers": [name],
        "permission": {"*": "allow", "webfetch": web, "websearch": web, "question": "deny"},
        "autoupdate": False,
        "share": "disabled",
    }
    # Without a title it pays a model to make one up.
    arguments = ["run", "--format=json", "--title=Work", f"--model={name}/{request.model}"]
    return Launch(
        [request.tools / "node_modules/.bin/opencode", *arguments],
        stdin=request.brief,
        env={
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            "OPENCODE_DISABLE_MODELS_FETCH": "true",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "true",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "true",
        },
    )


PROGRAM = Program(
    name="opencode",
    version="1.19.5",
    install=from_npm("opencode-ai"),
    starts="node_modules/.bin/opencode --version",
    needs={"rg": "ripgrep"},  # Its search tools would try to download it.
    providers=tuple(PROVIDERS.values()),
    translated_from=OPENAI,
    launch=_launch,
)
