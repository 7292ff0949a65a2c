"""The review page, the report and the HTTP endpoint."""
