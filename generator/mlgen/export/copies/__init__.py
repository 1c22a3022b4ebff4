"""An assignment's papers and keys for Word and LaTeX: records, then Markdown, then pandoc."""
