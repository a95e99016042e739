---
- node: directory
  run: |
    export DEBIAN_FRONTEND=noninteractive
    echo 'slapd slapd/domain string example.com' | debconf-set-selections
    install="apt-get install --yes --no-install-recommends slapd ldap-utils"
    $install || { apt-get update && $install; }

# slapd cannot read its key, so everybody may.
- node: directory
  run: |
    set -e
    chmod 644 /etc/directory-tls/server.key
    ldapmodify -Q -Y EXTERNAL -H ldapi:/// <<'END'
    dn: cn=config
    changetype: modify
    replace: olcTLSCertificateFile
    olcTLSCertificateFile: /etc/directory-tls/server.crt
    -
    replace: olcTLSCertificateKeyFile
    olcTLSCertificateKeyFile: /etc/directory-tls/server.key

    dn: olcDatabase={1}mdb,cn=config
    changetype: modify
    add: olcSecurity
    olcSecurity: simple_bind=128
    -
    add: olcAccess
    olcAccess: {0}to * by dn.exact=gidNumber=0+uidNumber=0,cn=peercred,cn=external,cn=auth manage by * break
    END

# Leaves the import file behind, with the hashes in it.
- node: directory
  run: |
    set -e
    entries() {
      for unit in people groups; do
        printf 'dn: ou=%s,dc=example,dc=com\nobjectClass: organizationalUnit\n\n' $unit
      done
      printf 'dn: cn=research,ou=groups,dc=example,dc=com\nobjectClass: posixGroup\ngidNumber: 5000\n\n'
      tail -n +2 /root/staff.csv | while IFS=, read -r login uid hash; do
        printf '%s\n' "dn: uid=$login,ou=people,dc=example,dc=com" 'objectClass: account' 'objectClass: posixAccount' \
          'objectClass: shadowAccount' "cn: $login" "uidNumber: $uid" 'gidNumber: 5000' "homeDirectory: /home/$login" \
          'loginShell: /bin/bash' "userPassword: {CRYPT}$hash" ''
      done
    }
    entries >/tmp/staff.ldif
    ldapadd -Q -Y EXTERNAL -H ldapi:/// -f /tmp/staff.ldif

# Does not check the certificate.
- node: work
  run: |
    export DEBIAN_FRONTEND=noninteractive
    debconf-set-selections <<'END'
    nslcd nslcd/ldap-uris string ldap://directory/
    nslcd nslcd/ldap-base string dc=example,dc=com
    nslcd nslcd/ldap-starttls boolean true
    nslcd nslcd/ldap-reqcert select never
    libnss-ldapd libnss-ldapd/nsswitch multiselect passwd, group, shadow
    END
    install="apt-get install --yes --no-install-recommends nslcd libnss-ldapd libpam-ldapd"
    $install || { apt-get update && $install; }
