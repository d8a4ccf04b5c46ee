"""From types as written (`hir.Ty`) to what they mean (`ty.Ty`)."""
