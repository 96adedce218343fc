"""The providers that agents, judges and auditors can use. To add one, write its file and list it here."""

from pytest_pxbench.providers.anthropic import ANTHROPIC
from pytest_pxbench.providers.gemini import GEMINI
from pytest_pxbench.providers.openai import OPENAI

PROVIDERS = {provider.name: provider for provider in (ANTHROPIC, OPENAI, GEMINI)}
