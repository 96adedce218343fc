"""Finding the line of a change that most likely caused a finding."""
