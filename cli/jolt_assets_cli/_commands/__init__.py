"""A module for each command. Each imports the library inside its function, to keep start-up short."""
