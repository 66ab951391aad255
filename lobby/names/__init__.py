"""What a name may be, and how names are compared. Nothing here imports a model."""
