"""Attempts of a scripted agent with three one-call judges, here and in Inspect AI.

    python -m benchmarks.against_inspect PYTHON [ATTEMPTS ...]

PYTHON is that of an environment with inspect-ai and openai. Both sides call one loopback server in OpenAI's protocol.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import measure
from tests.support.judges import files, judged
from tests.support.project import Project
from tests.support.protocols import Says
from tests.support.providers import KEYS, Providers

CONFTEST = """
class Scripted:
    def work(self, attempt):
        return attempt.run(f"echo const list = {attempt.epoch} > feature.js")

def pytest_pxbench_agents():
    return {"scripted": lambda _: Scripted()}
"""
INSPECT = """
import sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import solver

@solver
def scripted():
    async def solve(state, generate):
        state.output.completion = f"const list = {state.epoch}"
        return state
    return solve

judges = model_graded_qa(model=[f"openai-api/openai/judge-{name}" for name in "abc"])
task = Task([Sample("Do it.", target="It works.")], solver=scripted(), scorer=judges, epochs=int(sys.argv[1]))
(log,) = eval(task, model="mockllm/model", display="none")
assert log.status == "success" and log.results.completed_samples == int(sys.argv[1]), log.error
"""


def main(python: str, *counts: str) -> None:
    def vote(asked):
        return files("1.0") if asked.body.get("tools") else Says(text="GRADE: C")

    with tempfile.TemporaryDirectory() as name, Providers(vote) as providers:
        project = Project(Path(name)).with_task(judged("works"))
        project.write("conftest.py", CONFTEST)
        project.write("peer.py", INSPECT)
        env = {"OPENAI_API_KEY": KEYS["openai"], "OPENAI_BASE_URL": f"{providers.url}/v1"}
        ours = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "--pxbench-agent=scripted",
            "--pxbench-sandbox=none",
            "--pxbench-no-report",
        ]
        ours += [f"--pxbench-judge=openai/judge-{name}" for name in "abc"]
        for count in counts or ("1", "500"):
            results = []
            for command in ([*ours, f"--pxbench-epochs={count}"], [python, "peer.py", count]):
                providers.requests.clear()
                results.append(measure(command, project.path, **env))
                assert len(providers.requests) == 3 * int(count)
            (seconds, memory), (their_seconds, their_memory) = results
            print(f"{count}: {seconds:.1f} s, {memory:.0f} MiB against {their_seconds:.1f} s, {their_memory:.0f} MiB")
            print(f"  ratio of time {seconds / their_seconds:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
