"""Controls: joints of the same table, whose motors follow targets, detents and hands."""
