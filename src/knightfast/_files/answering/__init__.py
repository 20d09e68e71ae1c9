"""From a block to its new columns: `answers` is the way in."""
