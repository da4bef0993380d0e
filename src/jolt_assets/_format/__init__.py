"""The file formats as text: JSON, saving, schemas and the models of scenarios."""
