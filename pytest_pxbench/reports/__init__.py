"""Views of a run folder: the terminal and Allure."""
