"""An exam file's own story, prompts and added parts for a family's exercise."""
