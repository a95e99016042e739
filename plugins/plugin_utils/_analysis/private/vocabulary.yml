---
# What may be shown of a file that others may not read. None of this finds a secret: what is missing here is masked.

# Files that hold names and nothing else, and whose names the verdict rests on.
tables:
  - .*/(?:sudoers(?:\.d/.*)?|doas\.conf|doas\.d/.*)
  - .*/authorized_keys.*
  - .*/(?:sshd?_config(?:\.d/.*)?|\.ssh/config|\.[rs]hosts)
  - .*/pg_(?:hba|ident)\.conf
  - /etc/(?:passwd|group|subuid|subgid)-?
  - /etc/(?:hostname|hosts(?:\.\w+)?|resolv\.conf|nsswitch\.conf|fstab|exports.*|modules|shells)
  - /etc/(?:services|protocols|ethertypes|rpc|(?:cron|at)\.(?:allow|deny))
  - /etc/(?:pam\.d|security|selinux|apparmor\.d|audit/rules\.d|ufw|iptables|firewalld|nftables(?:\.d)?)/.*
  - /etc/(?:sysctl\.conf|ca-certificates\.conf|nftables\.\w+|pf\.conf|sysconfig/(?:ip6?tables|nftables\.conf))
  - .*/(?:sysctl|modprobe|modules-load|tmpfiles|sysusers)\.d/.*
  - /etc/(?:apt/sources\.list.*|yum\.repos\.d/.*|apk/(?:repositories|world)|opkg.*|dnf/.*\.list)
  - /etc/(?:default/grub.*|kernel/cmdline)

# Files of commands. So is every file that begins with `#!`.
commands:
  - .*/(?:cron[\w.]*|anacrontab|at|periodic|init\.d|logrotate\.d|profile\.d|netplan|network)(?:/.*)?
  - .*/systemd/.*
  - .*/\.?(?:bashrc|profile|bash_profile|bash_logout|rc\.local)
  - .*\.(?:sh|py|pl|rb|js|php|nft|service|timer|socket)
  - .*/(?:s?bin|libexec)/[^/]+

# The last word of a setting whose value is a credential. Not even a number or a host's name is shown there.
credentials: >-
  pass password passwords passwd passphrase passcode pw pwd pin secret secrets token tokens tok key keys psk credential
  credentials cred creds community community6 cookie salt pepper seed hash auth authentication authorization otp phrase
  cak ckn

# Words of a device's settings below which there may be credentials.
guarded: security privacy encryption private environment mka v3 wep wpa eap eapol radius tacplus tacacs

# The last word of a setting whose value names something. A plain name is shown there.
names: >-
  user username users group groups owner account role name host hostname hosts server servers domain domains zone
  database db dbname schema interface interfaces iface dev device link master parent include file filename dir directory
  folder path root module modules service unit program package mode type level loglevel method driver provider backend
  engine format protocol proto policy facility charset encoding locale timezone cipher ciphers algorithm exchange field

# The last word of a setting whose value is a command.
runs: command cmd exec script up down hook run

# A value is a known word if each of its parts is one of these.
words: >-
  yes no true false on off none null nil undefined enable enabled disable disabled always never auto automatic default
  defaults all any both only not and or if else in out to from with without unlimited infinity infinite manual inherit
  trace debug verbose info information informational notice warn warning warnings err error errors crit critical alert
  emerg fatal panic quiet silent log logs logging syslog journal stdout stderr stdin console daemon local kern mail
  authpriv auth ddl mod low medium high normal full minimal min max strict relaxed permissive enforcing enforce complain
  allow allowed deny denied accept reject drop permit refuse ignore skip require required requisite sufficient optional
  prefer preferred demand try hard soft force verify check insecure secure unsafe safe mandatory may encrypt encrypted
  trust peer ident md5 scram sha sha1 sha224 sha256 sha384 sha512 bcrypt yescrypt crypt argon2 plain plaintext cleartext
  login basic digest bearer anonymous guest nobody noauth nopass cert certificate ca client server gss gssapi sspi krb5
  kerberos ldap ldaps ad ipa sss nss pam sasl radius oauth oauth2 oidc saml jwt ntlm external internal publickey pubkey
  keyboard interactive prohibit forced commands simple native caching sha2 files compat systemd sudo ssh authorization
  tls tlsv1 ssl sslv2 sslv3 starttls rsa dsa ecdsa ed25519 aes aes128 aes256 des gcm cbc hmac chacha20 poly1305 ecdhe
  tcp tcp4 tcp6 udp udp4 udp6 icmp ip ipv4 ipv6 inet inet6 unix socket http https http2 h2 ftp smtp imap pop3 dns dhcp
  dhcp4 dhcp6 ntp nfs smb snmp grpc amqp localhost loopback static dynamic ethernet bridge bond vlan wifi wireguard tun tap
  proxy forward reverse redirect bind listen port address host hostssl hostnossl network networking interface route subnet
  read write readonly readwrite ro rw exec noexec nosuid nodev sync async fsync append create delete copy truncate
  start stop restart reload status up down active passive backup primary secondary standby replica replication master
  slave leader follower cluster single standalone shared exclusive global remote logical archive hot cold wal
  second seconds minute minutes hour hours day days week weeks month months year hourly daily weekly monthly yearly
  everysec lru lfu ttl random volatile allkeys noeviction roundrobin leastconn first last source
  json yaml xml csv text binary raw html utf utf8 utf8mb4 ascii latin1 utc posix gzip zstd lz4 xz bzip2 compress
  file directory memory disk table tables row statement mixed grant name resolve symbolic links slow query general
  production development staging dev prod test testing stable main common combined custom standard extended legacy
  end begin include persist keepalive timeout failure success abort continue retry unless stopped no_root_squash
  root www data nogroup adm wheel users
