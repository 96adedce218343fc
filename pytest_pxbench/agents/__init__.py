"""Who makes a build: an agent that works in a sandbox, or work that is already finished."""
