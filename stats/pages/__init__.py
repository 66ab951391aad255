"""What each page shows. Every figure's definition is here, beside it."""
