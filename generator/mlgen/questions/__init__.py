"""The kinds of question: one module each, behind the protocol in `kind`, listed in `registry`."""
