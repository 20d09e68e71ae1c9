"""From bytes to a table of blocks: `reader` is the way in."""
