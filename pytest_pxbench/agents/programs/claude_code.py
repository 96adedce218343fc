"""Anthropic's Claude Code."""

from pytest_pxbench.agents.programs.base import Launch, LaunchRequest, Program, from_npm
from pytest_pxbench.providers.anthropic import ANTHROPIC


def _launch(request: LaunchRequest) -> Launch:
    headless = ["--print", "--verbose", "--output-format=stream-json", "--permission-mode=bypassPermissions"]
    offline = [] if request.web_search else ["--disallowedTools=WebSearch,WebFetch"]
    return Launch(
        [request.tools / "node_modules/.bin/claude", *headless, *offline, f"--model={request.model}"],
        stdin=request.brief,
        # As root it skips its permission prompts only with IS_SANDBOX.
        env={"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "IS_SANDBOX": "1"},
    )


PROGRAM = Program(
    name="claude-code",
    version="2.1.358",
    install=from_npm("@anthropic-ai/claude-code"),
    starts="node_modules/.bin/claude --version",
    providers=(ANTHROPIC,),
    translated_from=ANTHROPIC,
    launch=_launch,
)
