"""Suite files, and the plans made from them."""
