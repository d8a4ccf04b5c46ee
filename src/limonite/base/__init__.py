"""What every stage shares: source text, spans, identities, hygiene and diagnostics."""
