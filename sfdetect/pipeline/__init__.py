"""The jobs that span several stages: starting a project, training and tagging."""
