"""The word lists, installed as polcli.lexicons."""
