"""Finding the entities that a name may mean."""
