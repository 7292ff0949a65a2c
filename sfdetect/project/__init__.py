"""A project's settings and files, and what in it is stale."""

from sfdetect.project.folder import Project, project_at
from sfdetect.project.settings import SETTINGS_FILE, Settings

__all__ = ["SETTINGS_FILE", "Project", "Settings", "project_at"]
