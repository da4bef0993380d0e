"""Running the rules: from paths, through documents and buffers, to reports."""
