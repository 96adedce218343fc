"""Who sits on the panel."""

from collections.abc import Sequence

from pytest_pxbench.errors import Refusal
from pytest_pxbench.providers import PROVIDERS, litellm
from pytest_pxbench.records.runs import JudgePlan, Run
from pytest_pxbench.text import slug


def plan_judges(asked: Sequence[str]) -> tuple[JudgePlan, ...]:
    if any(model.lower() == "none" for model in asked):
        if len(asked) > 1:
            raise Refusal("--pxbench-judge=none means scripts only. Give it alone, or leave it out.")
        return ()
    defaults = [f"{name}/{provider.default_model}" for name, provider in PROVIDERS.items() if provider.key]
    models = [_qualified(model) for model in asked] or defaults
    if len(set(models)) < len(models):
        raise Refusal("A judge is given twice, and would vote twice. Give each model once.")
    providers = [model.partition("/")[0] for model in models]
    return tuple(
        JudgePlan(model=model, provider=provider, label=provider if providers.count(provider) == 1 else slug(model))
        for model, provider in zip(models, providers, strict=True)
    )


def missing_keys_advice(run: Run) -> str:
    missing = [provider.key_variables[0] for provider in PROVIDERS.values() if not provider.key]
    if not missing or not any(item.judged for scenario in run.scenarios for item in scenario.items):
        return ""
    what = "complete the panel" if run.judges else "score the judged items too"
    return f"To {what}, set {', '.join(missing)}."


def _qualified(model: str) -> str:
    if "/" in model:
        return model
    try:
        return f"{litellm().get_llm_provider(model)[1]}/{model}"
    except litellm().BadRequestError:
        raise Refusal(f"litellm does not know the judge {model!r}. Name its provider too: PROVIDER/{model}") from None
