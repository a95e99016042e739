---
name: openldap
settings:
  - files: [/etc/nslcd.conf, /etc/ldap/ldap.conf, /etc/openldap/ldap.conf, /etc/sssd/**]
    line: '^\s*(?:ldap_)?tls_reqcert[\s=]+(?:never|allow)\b'
    effect: trusting
    reason: The LDAP client accepts any server's certificate.
