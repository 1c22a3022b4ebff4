"""One self-contained web page on which students practise. docs/online.md describes it."""
