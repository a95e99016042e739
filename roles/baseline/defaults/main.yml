---
aftermath_replace_baseline: false
