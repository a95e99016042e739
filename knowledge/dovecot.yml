---
name: dovecot
settings:
  - files: [/etc/dovecot/**]
    line: '^\s*(?:disable_plaintext_auth\s*=\s*no|auth_allow_cleartext\s*=\s*yes)'
    effect: unsafe
    certain: false
    asked_by: plain|clear
    reason: Dovecot takes passwords without TLS.
