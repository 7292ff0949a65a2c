"""A parser for each kind of file, whatever its content means. `detect` chooses among them."""
