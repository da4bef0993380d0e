"""What every layer needs: errors, findings, rules, limits, the config, and safe reading and writing."""
