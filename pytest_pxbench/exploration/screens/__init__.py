"""Using one screen as its user would: its list, the controls around it, and what can be done to a row."""
