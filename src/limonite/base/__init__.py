"""Source text, spans, identities, hygiene, diagnostics and target facts: what every stage shares."""
