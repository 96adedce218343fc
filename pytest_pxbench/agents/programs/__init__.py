"""The makers' own programs: how to install each, and how to start it headless behind the gateway."""

from pytest_pxbench.agents.programs import claude_code, codex, gemini_cli, mini_swe_agent, opencode

PROGRAMS = {
    module.PROGRAM.name: module.PROGRAM for module in (claude_code, codex, gemini_cli, opencode, mini_swe_agent)
}
