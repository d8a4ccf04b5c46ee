"""Inference variables, the trait solver and normalisation."""
