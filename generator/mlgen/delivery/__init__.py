"""Getting papers, feedback and marks to their owners, and their work back."""
