"""An exam file and flags, made into the slots that every paper has."""
