"""Writing files. Everything goes through `guard.Guard`, which import-linter and a test enforce."""
