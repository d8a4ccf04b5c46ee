"""The answers to the item queries of `ty.queries`, from each item's signature alone."""
