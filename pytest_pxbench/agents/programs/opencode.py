"""opencode, on any of the three providers."""

import json

from pytest_pxbench.agents.programs.base import Launch, LaunchRequest, Program, from_npm
from pytest_pxbench.providers.gemini import GEMINI
from pytest_pxbench.providers.registry import PROVIDERS


def _launch(request: LaunchRequest) -> Launch:
    provider = request.provider
    name = "google" if provider is GEMINI else provider.name
    variable, ending = next(iter(provider.base_variables.items()))
    options = {
        "baseURL": request.env[variable].removesuffix(ending) + provider.version,
        "apiKey": request.env[provider.key_variables[0]],
    }
    web = "allow" if request.web_search else "deny"
    settings = {
        "provider": {name: {"options": options, "models": {request.model: {}}}},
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
    providers=tuple(PROVIDERS.values()),
    launch=_launch,
)
