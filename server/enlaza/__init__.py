"""Entity recognition, linking and clustering for English, Spanish and Chinese."""
