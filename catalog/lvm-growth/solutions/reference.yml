---
- run: vgextend data /dev/vdc

- run: lvextend --resizefs --extents +100%FREE data/files
