---
name: vsftpd
settings:
  - files: [/etc/vsftpd.conf, /etc/vsftpd/**]
    line: '^\s*log_ftp_protocol\s*=\s*yes'
    effect: debugging
    asked_by: \blog
    reason: vsftpd logs every command.
needs:
  - packages: [vsftpd]
    paths: [/etc/shells, /etc/ftpusers]
    reason: Its PAM stack reads them at each login.
