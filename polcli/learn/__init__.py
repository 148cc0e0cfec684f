"""Train linear models on scored records, save them, and apply them."""
