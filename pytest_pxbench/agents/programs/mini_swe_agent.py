"""mini-swe-agent, on any provider."""

import json

from pytest_pxbench.agents.programs.base import Launch, LaunchRequest, Program
from pytest_pxbench.providers.openai import OPENAI, routed
from pytest_pxbench.providers.registry import PROVIDERS


def _launch(request: LaunchRequest) -> Launch:
    # It aborts on a piped task, and one in its arguments would match the agent's own `pkill -f`.
    with_task = 'exec "$0" "$@" --config=mini.yaml --config="$HOME/.config/task.yaml"'
    model = f"{request.provider.name}/{request.model}"
    headless = ["--yolo", "--exit-immediately", "--cost-limit=0", f"--model={routed(model)}"]
    return Launch(
        ["sh", "-c", with_task, request.tools / "venv/bin/python", "-m", "minisweagent.run.mini", *headless],
        env={
            "MSWEA_CONFIGURED": "true",
            "MSWEA_COST_TRACKING": "ignore_errors",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        },
        home={".config/task.yaml": json.dumps({"run": {"task": request.brief}}, ensure_ascii=False)},
    )


PROGRAM = Program(
    name="mini-swe-agent",
    version="2.4.6",
    install="python3 -m venv venv && venv/bin/pip install --quiet mini-swe-agent=={version}",
    starts="MSWEA_CONFIGURED=true venv/bin/python -m minisweagent.run.mini --help",
    providers=tuple(PROVIDERS.values()),
    translated_from=OPENAI,
    launch=_launch,
)
