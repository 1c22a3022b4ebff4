"""Answer boxes: how they are drawn and named, where they land, and the form fields over them."""
