"""Trials of joints, their motors and their drives."""
