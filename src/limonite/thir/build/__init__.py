"""From HIR and the results of type checking to THIR."""
