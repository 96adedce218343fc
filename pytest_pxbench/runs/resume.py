"""What a resumed or re-scored run takes over from the earlier one, and what it refuses to."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.runs import Resumption, Run
from pytest_pxbench.redaction import is_redacted, redact
from pytest_pxbench.runs.options import Options


def inherited_options(options: Options, earlier: Run) -> Options:
    """A resumed run takes over each option that is not given again. A re-scoring takes over only the gate."""
    options = replace(
        options, gate=options.gate or earlier.gate, gate_severity=options.gate_severity or earlier.gate_severity
    )
    if options.rescore:
        return options
    kept = {name: getattr(options, name) or value for name, value in earlier.execution}
    judges = options.judges or tuple(judge.model for judge in earlier.judges) or ("none",)
    sandbox = earlier.sandbox if options.sandbox == "auto" else options.sandbox
    return replace(options, **kept, judges=judges, sandbox=sandbox)


def require_same_agents(specs: Sequence[str], earlier: Run, options: Options) -> None:
    source, stored = options.resume or options.rescore, [agent.spec for agent in earlier.agents]
    alike = (then in (now, redact(now)) for now, then in zip(specs, stored, strict=True))
    if len(specs) != len(stored) or not all(alike):
        raise Refusal(f"{source} has its own agents. Leave --pxbench-agent out.")
    if options.resume and not options.agents and any(map(is_redacted, specs)):
        raise Refusal(f"{source} stores an agent's command without its secret. Give the same --pxbench-agent again.")


def require_same_builds(run: Run, earlier: Run, options: Options) -> None:
    for scenario in run.scenarios:
        if scenario.fingerprint.brief != earlier.scenario(scenario.name).fingerprint.brief:
            raise Refusal(
                f"The brief of {scenario.name} is not the one that these builds were made from. "
                "Restore it, or start a new run."
            )
    reshaped = earlier.shard and (run.shard, run.epochs) != (earlier.shard, earlier.epochs)
    if reshaped or (options.resume and run.shard != earlier.shard):
        raise Refusal("A shard keeps its builds. Leave --pxbench-shard and -epochs out, or merge the shards first.")
    if options.rescore and run.epochs > earlier.epochs:
        raise Refusal(f"{options.rescore} has only {earlier.epochs} epochs to score. Lower --pxbench-epochs.")


def resumed(run: Run, earlier: Run, options: Options) -> Run:
    """The earlier run's plan, with the changes that a resumed run may make. `run` is planned from today's options."""
    if run.epochs < earlier.epochs or len(run.scenarios) != len(earlier.scenarios):
        raise Refusal(f"Resuming {options.resume} can add epochs, but cannot drop epochs or scenarios.")
    for scenario in run.scenarios:
        then = dict(earlier.scenario(scenario.name).fingerprint)
        if changed := [part for part, value in scenario.fingerprint if value != then[part]]:
            raise Refusal(
                f"{options.resume} cannot be resumed: its {' and '.join(changed)} changed. "
                f"Score its builds as a new run with --pxbench-rescore={options.resume}."
            )
    given = options.limits | {"epochs": run.epochs}
    before = dict(earlier)
    changes = {name: (before[name], value) for name, value in given.items() if value != before[name]}
    resumption = Resumption(time=run.started, sandbox=run.sandbox, changed=changes)
    resumptions = (*earlier.resumptions, resumption)
    run = earlier.model_copy(update=given | {"execution": run.execution, "resumptions": resumptions})
    return run.model_copy(update={"deselected": _deselected(run, earlier)})


def _deselected(run: Run, earlier: Run) -> tuple[str, ...]:
    """The deselected tests. An added epoch leaves out the same items as the last one."""
    left_out = []
    for case_id in run.case_ids():
        build = case_id.build.model_copy(update={"epoch": min(case_id.build.epoch, earlier.epochs)})
        if not earlier.selects(case_id.model_copy(update={"build": build})):
            left_out.append(case_id.test_id())
    return tuple(sorted(left_out))
