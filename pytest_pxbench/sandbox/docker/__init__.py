"""The sandbox `docker`. Everything goes through the engine's API and nothing is mounted, so remote engines work."""
