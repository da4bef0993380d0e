"""The rules of `validate`. Each stands in one module with its check, its messages and its explanation."""
