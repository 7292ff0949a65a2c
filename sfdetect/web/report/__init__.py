"""The report: one HTML file that opens offline."""

from sfdetect.web.report.page import MESSAGES_FILE, REPORT_FILE, write_report

__all__ = ["MESSAGES_FILE", "REPORT_FILE", "write_report"]
