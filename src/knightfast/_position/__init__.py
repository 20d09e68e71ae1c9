"""One position: its arguments, its questions, and the reason why one has no route."""
