"""What marking writes: tables, uploads, feedback and the class report."""
