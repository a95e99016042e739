---
name: redis
kinds:
  - kind: local_port
    names: [tcp/6379]
    reason: It listens on loopback unless told otherwise.
settings:
  - files: &settings [/etc/redis/**, /etc/redis*.conf, /etc/valkey/**]
    line: '^\s*protected-mode\s+no'
    effect: unsafe
    asked_by: protected.mode
    reason: Redis takes commands from other hosts even without a password.
  - files: *settings
    line: '^\s*enable-(?:debug-command|module-command|protected-configs)\s+yes'
    effect: unsafe
    reason: Any client can load code into Redis, or make it write files.
