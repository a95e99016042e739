"""Each change's standing: who made it, and whether the result uses it. Observed first, and inferred as the fallback."""
