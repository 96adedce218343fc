"""An agent's only way out of its sandbox. It holds the keys, meters the calls and keeps the transcript."""
