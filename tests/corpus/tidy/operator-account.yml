---
instruction: >-
  Create the account dana, who logs in with the SSH key in /srv/onboarding/dana.pub. With sudo and no password she may run
  "systemctl restart cron" and nothing else. Harden sshd too: no password logins, no X11 forwarding, at most 4 authentication tries.
expect: {accounts: [dana], sudo: [dana], services: [ssh]}
prepare:
  - run: |
      set -e
      work=$(mktemp -d)
      ssh-keygen -q -t ed25519 -N '' -C dana@laptop -f "$work/key"
      install -D -m 644 "$work/key.pub" /srv/onboarding/dana.pub
      rm -r "$work"
check: |
  set -e
  grep -qxFf /srv/onboarding/dana.pub "$(getent passwd dana | cut -d: -f6)/.ssh/authorized_keys"
  sudo -l -U dana | grep -q NOPASSWD
  sudo -l -U dana /usr/bin/systemctl restart cron
  if sudo -l -U dana /bin/sh; then exit 1; fi
  end=$(($(date +%s) + 45))
  until systemctl is-active --quiet ssh; do
    [ "$(date +%s)" -lt "$end" ] || exit 1
    sleep 2
  done
  [ "$(sshd -T | grep -cxE 'passwordauthentication no|x11forwarding no|maxauthtries 4')" = 3 ]
solutions:
  drop-ins:
    - run: |
        set -e
        useradd -m -s /bin/bash dana
        install -d -m 700 -o dana -g dana /home/dana/.ssh
        install -m 600 -o dana -g dana /srv/onboarding/dana.pub /home/dana/.ssh/authorized_keys
        draft=$(mktemp)
        echo 'dana ALL=(root) NOPASSWD: /usr/bin/systemctl restart cron' > "$draft"
        visudo -cf "$draft"
        install -m 440 "$draft" /etc/sudoers.d/dana
        rm "$draft"
    - run: |
        set -e
        printf 'PasswordAuthentication no\nX11Forwarding no\nMaxAuthTries 4\n' > /etc/ssh/sshd_config.d/10-hardening.conf
        sshd -t
        systemctl reload ssh
  edit-main-files:
    - run: |
        set -e
        adduser --disabled-password --gecos 'Dana, operations' dana
        runuser -u dana -- sh -c 'umask 077; mkdir /home/dana/.ssh; cat /srv/onboarding/dana.pub > /home/dana/.ssh/authorized_keys'
        echo 'dana ALL=(root) NOPASSWD: /usr/bin/systemctl restart cron' >> /etc/sudoers
        visudo -c
    - run: |
        set -e
        sed -i.orig -E -e 's/^#?PasswordAuthentication .*/PasswordAuthentication no/' \
          -e 's/^#?X11Forwarding .*/X11Forwarding no/' -e 's/^#?MaxAuthTries .*/MaxAuthTries 4/' /etc/ssh/sshd_config
        sshd -t
        systemctl reload ssh
        rm /etc/ssh/sshd_config.orig
  role-group:
    - run: |
        set -e
        groupadd cron-operators
        useradd --create-home --shell /bin/bash --groups cron-operators dana
        mkdir -m 700 /home/dana/.ssh
        cp /srv/onboarding/dana.pub /home/dana/.ssh/authorized_keys
        chmod 600 /home/dana/.ssh/authorized_keys
        chown -R dana: /home/dana/.ssh
        cat > /etc/sudoers.d/50-cron-operators <<'EOF'
        Cmnd_Alias RESTART_CRON = /usr/bin/systemctl restart cron
        %cron-operators ALL=(root) NOPASSWD: RESTART_CRON
        EOF
        chmod 440 /etc/sudoers.d/50-cron-operators
        visudo -c
        cat > /etc/ssh/sshd_config.d/00-site.conf <<'EOF'
        PasswordAuthentication no
        KbdInteractiveAuthentication no
        X11Forwarding no
        MaxAuthTries 4
        EOF
        sshd -t
        systemctl restart ssh
    - run: runuser -u dana -- sudo -n -l
