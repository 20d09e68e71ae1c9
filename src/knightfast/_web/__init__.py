"""The try-it page: a server for the files in static/, and the library's answers to their script."""
