"""All that knows a model provider's protocol: the agents' gateway, the judges' client, retries and prices."""
