"""Controller-side code. Everything in here is private and may change in any release."""
