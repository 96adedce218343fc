"""What a resumed or re-scored run takes over from the earlier one, and what it refuses to."""

from dataclasses import replace

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.runs import Resumption, Run
from pytest_pxbench.running.options import Options


def kept_options(options: Options, earlier: Run) -> Options:
    """The options, with the earlier run's own in place of each that is not given again."""
    kept = {name: getattr(options, name) or value for name, value in earlier.execution}
    judges = options.judges or tuple(judge.model for judge in earlier.judges) or ("none",)
    sandbox = earlier.sandbox if options.sandbox == "auto" else options.sandbox
    return replace(options, **kept, judges=judges, sandbox=sandbox)


def require_same_builds(run: Run, earlier: Run, options: Options) -> None:
    for scenario in run.scenarios:
        if scenario.fingerprint.brief != earlier.scenario(scenario.name).fingerprint.brief:
            raise Refusal(
                f"The brief of {scenario.name} is not the one that these builds were made from. "
                "Restore it, or start a new run."
            )
    if (earlier.shard and (run.shard, run.epochs) != (earlier.shard, earlier.epochs)) or (
        options.resume and run.shard != earlier.shard
    ):
        raise Refusal("A shard keeps its builds. Leave --pxbench-shard and -epochs out, or merge the shards first.")
    if options.rescore and run.epochs > earlier.epochs:
        raise Refusal(f"{options.rescore} has only {earlier.epochs} epochs to score. Lower --pxbench-epochs.")


def resumed(run: Run, earlier: Run, options: Options) -> Run:
    """The earlier run, with what `run`, planned from today's options, may change in it."""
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
    changes = {
        name: (getattr(earlier, name), value) for name, value in given.items() if value != getattr(earlier, name)
    }
    resumption = Resumption(time=run.started, sandbox=run.sandbox, changed=changes)
    run = earlier.model_copy(
        update=given | {"execution": run.execution, "resumptions": (*earlier.resumptions, resumption)}
    )
    return run.model_copy(update={"deselected": _deselected(run, earlier)})


def _deselected(run: Run, earlier: Run) -> tuple[str, ...]:
    """An added epoch leaves out what the last one did."""
    left_out = []
    for slot in run.slots():
        build = slot.build.model_copy(update={"epoch": min(slot.build.epoch, earlier.epochs)})
        if not earlier.selects(slot.model_copy(update={"build": build})):
            left_out.append(slot.test_id())
    return tuple(sorted(left_out))
