"""Pictures of routes: `draw` reads its arguments into a scene, which `text` and `svg` show."""

from knightfast._diagram.diagram import Diagram, draw

__all__ = ["Diagram", "draw"]
