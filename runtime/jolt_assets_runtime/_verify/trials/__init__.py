"""The trials, by topic. Each topic has its rules, its thresholds, and a function `checks` that `run.py` calls."""
