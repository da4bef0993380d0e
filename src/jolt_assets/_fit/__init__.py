"""`check-fit`: measuring the shapes of a document against the model that the game draws."""
