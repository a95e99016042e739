---
name: elasticsearch
kinds:
  - kind: local_port
    names: [tcp/9200]
    reason: It listens on loopback unless told otherwise.
settings:
  - files: [/etc/elasticsearch/**]
    line: '^\s*xpack\.security\.enabled:\s*false'
    effect: unsafe
    certain: false
    reason: Anybody who reaches it can read and delete every index.
