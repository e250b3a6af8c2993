"""What a search matches. It is decided here and not by a database's tokeniser, so that both give the same hits."""
