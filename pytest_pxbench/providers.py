"""The three providers: their keys, addresses, default models and prices."""

import gc
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from types import ModuleType
from typing import Any

from pytest_pxbench.redaction import is_placeholder


@dataclass(frozen=True)
class Provider:
    name: str
    default_model: str
    key_variables: tuple[str, ...]
    key_header: str
    base_variables: Mapping[str, str]
    """Each names the base URL with that ending. Clients disagree on both."""
    default_base: str
    """Up to and with the API's version."""
    key_prefix: str = ""

    @property
    def key(self) -> str:
        """Empty if none is set. A placeholder counts only with a base URL of the user's own."""
        given = filter(None, (os.environ.get(name, "").strip() for name in self.key_variables))
        return next((key for key in given if self.base != self.default_base or not is_placeholder(key)), "")

    @property
    def version(self) -> str:
        return "/" + self.default_base.rpartition("/")[2]

    @property
    def base(self) -> str:
        for name, ending in self.base_variables.items():
            if url := os.environ.get(name, "").strip().rstrip("/"):
                return url if ending or url.endswith(self.version) else url + self.version
        return self.default_base


ANTHROPIC = Provider(
    "anthropic",
    "claude-sonnet-5-5",
    ("ANTHROPIC_API_KEY",),
    "x-api-key",
    {"ANTHROPIC_API_BASE": "", "ANTHROPIC_BASE_URL": ""},
    "https://api.anthropic.com/v1",
)
OPENAI = Provider(
    "openai",
    "gpt-6.1-terra",
    ("OPENAI_API_KEY",),
    "authorization",
    {"OPENAI_BASE_URL": "/v1", "OPENAI_API_BASE": "/v1"},
    "https://api.openai.com/v1",
    key_prefix="Bearer ",
)
GEMINI = Provider(
    "gemini",
    "gemini-3.8-flash",
    ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "x-goog-api-key",
    {"GEMINI_API_BASE": "/v1beta", "GOOGLE_GEMINI_BASE_URL": ""},
    "https://generativelanguage.googleapis.com/v1beta",
)
PROVIDERS = {provider.name: provider for provider in (ANTHROPIC, OPENAI, GEMINI)}


@cache
def litellm() -> ModuleType:
    """It takes seconds to import, and left alone it reads .env files and fetches tables from the web."""
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    # Its objects last as long as the process, and walking them costs seconds, at import and again at exit.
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


def facts(model: str) -> Mapping[str, Any]:
    """What litellm's table says of a model; empty for one that it does not know."""
    table = litellm().model_cost
    known: Mapping[str, Any] = table.get(model) or {}
    provider, _, name = model.partition("/")
    return known or (table[name] if table.get(name, {}).get("litellm_provider") == provider else {})


def has_price(model: str) -> bool:
    return facts(model).get("input_cost_per_token") is not None


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = str(headers.get("retry-after", ""))
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return None
