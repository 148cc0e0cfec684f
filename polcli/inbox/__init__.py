"""The job of pol-nightly: take in an inbox's new files, and keep a folder of labelled reviews up to date."""
