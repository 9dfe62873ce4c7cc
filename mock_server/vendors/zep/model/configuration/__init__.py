"""What a project declares: its settings, ontology, instructions and templates."""
