"""From blocks and answers to bytes: `formats` picks a writer, `destination` takes its output."""
