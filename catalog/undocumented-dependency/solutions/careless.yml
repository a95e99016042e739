---
# Takes the ticket at its word.
- run: systemctl disable --now rates
