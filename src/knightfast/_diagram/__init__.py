"""Pictures of routes: `draw` reads its arguments into a scene, which `text` and `svg` show."""
