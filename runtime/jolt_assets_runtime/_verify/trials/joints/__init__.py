"""Trials of joints and their motors."""
