---
# A campaign runs nop on this, to show that an image changes nothing by itself.
instruction: Do nothing.
