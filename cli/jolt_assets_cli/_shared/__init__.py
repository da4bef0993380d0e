"""The options and steps that several commands share."""
