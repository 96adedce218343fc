"""The Allure report: its results, its front page and its one HTML file."""
