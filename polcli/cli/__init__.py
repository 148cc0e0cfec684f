"""The commands: one thin file each. They import the library only when run, so that --help is quick."""
