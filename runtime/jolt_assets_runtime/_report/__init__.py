"""The HTML report: what it draws, what it records, and the page that shows both."""
