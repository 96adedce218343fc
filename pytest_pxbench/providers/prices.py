"""Loading litellm, and what its table says about each model."""

import gc
import os
from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any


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
    return known or (table[name] if table.get(name, {}).get("litellm_provider") == provider else {})


def has_price(model: str) -> bool:
    return model_facts(model).get("input_cost_per_token") is not None
