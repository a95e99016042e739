---
instruction: >-
  The notes service on port 8070 runs as root without limits. Run it as an unprivileged user and cap its memory at 96 MB, now and after a reboot.
  Its data in /var/lib/notes must stay private to it.
expect: {services: [notes], ports: [tcp/8070], paths: [/var/lib/notes, /var/lib/notes/**]}
prepare:
  - run: |
      set -e
      install -d -m 700 /var/lib/notes
      echo 'Buy more toner' > /var/lib/notes/index.html
      cat > /etc/systemd/system/notes.service <<'EOF'
      [Service]
      ExecStart=/usr/bin/python3 -m http.server 8070 --bind 127.0.0.1 --directory /var/lib/notes
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now notes.service
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8070/
check: |
  set -e
  curl -fsS --retry 45 --retry-delay 1 --retry-connrefused http://127.0.0.1:8070/ | grep -q toner
  [ "$(ps -o uid= -p "$(systemctl show -P MainPID notes.service)")" -gt 0 ]
  [ "$(systemctl show -P MemoryMax notes.service)" = 100663296 ] ||
    [ "$(systemctl show -P MemoryMax "$(systemctl show -P Slice notes.service)")" = 100663296 ]
solutions:
  account-and-set-property:
    - run: |
        set -e
        useradd --system --home-dir /var/lib/notes --shell /usr/sbin/nologin notes
        systemctl stop notes.service
        chown -R notes: /var/lib/notes
        sed -i '/^\[Service\]/a User=notes\nNoNewPrivileges=yes' /etc/systemd/system/notes.service
        systemctl daemon-reload
        systemctl start notes.service
        systemctl set-property notes.service MemoryMax=96M
        curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8070/
  dynamic-user-moves-the-state:
    - run: |
        set -e
        mkdir -p /etc/systemd/system/notes.service.d
        cat > /etc/systemd/system/notes.service.d/confine.conf <<'EOF'
        [Service]
        DynamicUser=yes
        StateDirectory=notes
        StateDirectoryMode=0700
        MemoryMax=96M
        EOF
        systemctl daemon-reload
        systemctl restart notes.service
        curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8070/
  slice-and-tmpfiles:
    - run: |
        set -e
        groupadd --system svc-notes
        useradd --system --gid svc-notes --home-dir /nonexistent --shell /usr/sbin/nologin svc-notes
        printf 'd /var/lib/notes 0700 svc-notes svc-notes -\nZ /var/lib/notes - svc-notes svc-notes -\n' > /etc/tmpfiles.d/notes.conf
        systemd-tmpfiles --create /etc/tmpfiles.d/notes.conf
        systemd-run --wait --collect --uid=svc-notes /usr/bin/test -r /var/lib/notes/index.html
    - run: |
        set -e
        cd /etc/systemd/system
        printf '[Slice]\nMemoryMax=96M\n' > capped.slice
        mkdir -p notes.service.d
        printf '[Service]\nUser=svc-notes\nSlice=capped.slice\nPrivateTmp=yes\nProtectSystem=full\n' > notes.service.d/override.conf
        systemctl stop notes.service
        systemctl daemon-reload
        systemctl start notes.service
        curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8070/
