"""Loading litellm, and what its table says about each model."""

import gc
import os
from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any

from pytest_pxbench.providers.messages import ModelReply
from pytest_pxbench.records.cases import Usage


@cache
def litellm() -> ModuleType:
    """Import litellm on first use. It takes seconds, and by default reads .env files and fetches tables."""
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    # Garbage collection is off for its objects: they last as long as the process, and cost seconds to walk.
    collecting = gc.isenabled()
    gc.disable()
    try:
        import litellm
    finally:
        gc.freeze()
        if collecting:
            gc.enable()
    litellm.suppress_debug_info = True
    return litellm


def model_facts(model: str) -> Mapping[str, Any]:
    """What litellm's table says of a model; empty for one that it does not know."""
    table = litellm().model_cost
    known: Mapping[str, Any] = table.get(model) or {}
    provider, _, name = model.partition("/")
    # The table has kinds of a provider, such as bedrock_converse.
    return known or (table[name] if table.get(name, {}).get("litellm_provider", "").startswith(provider) else {})


def has_price(model: str) -> bool:
    return model_facts(model).get("input_cost_per_token") is not None


def priced(model: str, reply: ModelReply) -> Usage:
    if (tokens := reply.tokens) is None:
        return Usage(turns=1, dollars=None if reply.finished else 0)
    details = {
        "cached_tokens": tokens.cached,
        "cache_creation_tokens": tokens.newly_cached,
        "cache_creation_token_details": tokens.cached_for_long or None,
    }
    counts = litellm().Usage(prompt_tokens=tokens.input, completion_tokens=tokens.output, prompt_tokens_details=details)
    return Usage(
        turns=1,
        input_tokens=tokens.input,
        cached_tokens=tokens.cached,
        output_tokens=tokens.output,
        dollars=sum(litellm().cost_per_token(model=model, usage_object=counts)) if has_price(model) else None,
    )
