"""The programs that `--pxbench-agent` can name. To add one, write its file and list it here."""

from pytest_pxbench.agents.programs import claude_code, codex, gemini_cli, mini_swe_agent, opencode

PROGRAMS = {
    module.PROGRAM.name: module.PROGRAM for module in (claude_code, codex, gemini_cli, opencode, mini_swe_agent)
}
