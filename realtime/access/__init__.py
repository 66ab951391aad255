"""Who a visitor is, where they come from, and whether they may be here."""
