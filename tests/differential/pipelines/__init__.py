"""Random pipelines, drawn on lavapipe before and after they are linked."""
