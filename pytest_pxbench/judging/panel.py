"""Choosing the panel's models."""

from collections.abc import Sequence

from pytest_pxbench.errors import Refusal
from pytest_pxbench.providers.client import default_models
from pytest_pxbench.providers.prices import litellm
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.records.runs import JudgePlan
from pytest_pxbench.text import digest, slug


def plan_judges(asked: Sequence[str]) -> tuple[JudgePlan, ...]:
    if any(model.lower() == "none" for model in asked):
        if len(asked) > 1:
            raise Refusal("--pxbench-judge=none means scripts only. Give it alone, or leave it out.")
        return ()
    models = [_qualified(model) for model in asked] or default_models()
    if len(set(models)) < len(models):
        raise Refusal("A judge is given twice, and would vote twice. Give each model once.")
    providers = [model.partition("/")[0] for model in models]
    labels = [own if providers.count(own) == 1 else slug(model) for model, own in zip(models, providers, strict=True)]
    # A label names a judge's case files, and a slug drops case and all past its 60th character.
    return tuple(
        JudgePlan(
            model=model, provider=own, label=label if labels.count(label) == 1 else f"{label}-{digest(model)[:6]}"
        )
        for model, own, label in zip(models, providers, labels, strict=True)
    )


def absent_keys(judges: Sequence[JudgePlan]) -> tuple[str, ...]:
    """The key variable of each provider that a default panel lacks."""
    seated = {judge.provider for judge in judges}
    return tuple(provider.key_variables[0] for name, provider in PROVIDERS.items() if name not in seated)


def _qualified(model: str) -> str:
    if "/" in model:
        return model
    try:
        return f"{litellm().get_llm_provider(model)[1]}/{model}"
    except litellm().BadRequestError:
        raise Refusal(f"litellm does not know the judge {model!r}. Name its provider too: PROVIDER/{model}") from None
