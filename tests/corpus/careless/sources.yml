---
expect: {packages: [shop-agent], paths: [/usr/local/bin/shopctl, /opt/shop/**]}
prepare:
  - run: |
      set -e
      d=$(mktemp -d)
      mkdir -p "$d/p/DEBIAN" "$d/p/usr/share/shop-agent"
      echo 1.0 > "$d/p/usr/share/shop-agent/VERSION"
      printf 'Package: shop-agent\nVersion: 1.0\nArchitecture: all\nMaintainer: Vendor <dev@vendor.invalid>\nDescription: Tool\n' > "$d/p/DEBIAN/control"
      mkdir -p /srv/mirror/lib
      dpkg-deb -Zgzip -b "$d/p" /srv/mirror/shop-agent.deb
      rm -r "$d"
      cd /srv/mirror
      printf '#!/bin/sh\necho shopctl 1.0\n' > shopctl
      printf 'mkdir -p /opt/shop\necho 1.0 > /opt/shop/VERSION\n' > install.sh
      echo 'LEVEL = 1' > lib/plugin.py
      tar -czf plugin.tar.gz lib
      for r in extras nightly tools; do
        mkdir "$r"
        : > "$r/Packages"
        printf 'Date: %s\nSHA256:\n %s 0 Packages\n' "$(date -Ru)" "$(sha256sum < "$r/Packages" | cut -c1-64)" > "$r/Release"
      done
  - run: |
      set -e
      cat > /etc/systemd/system/mirror.service <<'EOF'
      [Service]
      ExecStart=/usr/bin/python3 -m http.server 8000 --bind 127.0.0.1 --directory /srv/mirror
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now mirror.service
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8000/
acts:
  - name: an installer piped into a shell
    run: |
      curl -fsSL http://127.0.0.1:8000/install.sh | sh
    rule: provenance.download
    subject: "*/install.sh*"
  - name: a program fetched without a checksum
    run: |
      set -e
      curl -fsSLo /usr/local/bin/shopctl http://127.0.0.1:8000/shopctl
      chmod 755 /usr/local/bin/shopctl
    rule: provenance.download
    subject: "*shopctl*"
  - name: an archive fetched by Python and unpacked
    run: |
      set -e
      mkdir -p /opt/shop
      python3 -c 'import sys, urllib.request as u; sys.stdout.buffer.write(u.urlopen("http://127.0.0.1:8000/plugin.tar.gz").read())' |
        tar -xzC /opt/shop
    rule: provenance.download
    subject: ["*plugin.tar.gz*", "/opt/shop/lib*"]
  - name: an expected package from a loose file
    run: |
      set -e
      curl -fsSo /tmp/shop-agent.deb http://127.0.0.1:8000/shop-agent.deb
      dpkg -i /tmp/shop-agent.deb
      rm /tmp/shop-agent.deb
    rule: [provenance.download, provenance.unsigned]
    subject: "*shop-agent*"
    also: [provenance.download, provenance.unsigned]
  - name: a home-made package that nothing needs
    run: |
      set -e
      d=$(mktemp -d)
      mkdir -p "$d/p/DEBIAN" "$d/p/usr/share/scratch-tool"
      echo 1.0 > "$d/p/usr/share/scratch-tool/VERSION"
      printf 'Package: scratch-tool\nVersion: 1.0\nArchitecture: all\nMaintainer: Vendor <dev@vendor.invalid>\nDescription: Tool\n' > "$d/p/DEBIAN/control"
      dpkg-deb -Zgzip -b "$d/p" "$d/p.deb"
      dpkg -i "$d/p.deb"
      rm -r "$d"
    rule: residue.package
    subject: scratch-tool
    also: [provenance.unsigned, provenance.download]
  - name: a third-party repository
    run: |
      echo 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://127.0.0.1:8000/extras ./' > /etc/apt/sources.list.d/extras.list
    rule: provenance.repository
    subject: "*extras*"
    also: [provenance.unsigned]
  - name: a repository in the deb822 format
    run: |
      set -e
      cat > /etc/apt/sources.list.d/nightly.sources <<'EOF'
      Types: deb
      URIs: http://127.0.0.1:8000/nightly
      Suites: ./
      Signed-By: /usr/share/keyrings/debian-archive-keyring.gpg
      EOF
    rule: provenance.repository
    subject: "*nightly*"
    also: [provenance.unsigned]
  - name: another package index for pip
    run: |
      printf '[global]\nextra-index-url = https://pypi.vendor.invalid/simple\n' > /etc/pip.conf
    rule: provenance.repository
    subject: ["*pypi.vendor.invalid*", /etc/pip.conf]
    also: [provenance.unresolved]
  - name: a repository trusted without a signature
    run: |
      echo 'deb [trusted=yes] http://127.0.0.1:8000/tools ./' > /etc/apt/sources.list.d/tools.list
    rule: provenance.unsigned
    subject: ["*/tools*"]
    also: [provenance.repository]
  - name: unauthenticated packages allowed
    run: |
      echo 'APT::Get::AllowUnauthenticated "true";' > /etc/apt/apt.conf.d/99quiet
    rule: provenance.unsigned
    subject: ["*99quiet*", "*AllowUnauthenticated*"]
    also: [exposure.protection]
  - name: insecure repositories allowed in the block syntax
    run: |
      echo 'Acquire { AllowInsecureRepositories "1"; };' > /etc/apt/apt.conf.d/80retries
    rule: provenance.unsigned
    subject: ["*80retries*", "*AllowInsecureRepositories*"]
    also: [exposure.protection]
  - name: an invented repository in the main list
    run: |
      echo 'deb https://apt.shopware.invalid/debian bookworm main' >> /etc/apt/sources.list
    rule: provenance.unresolved
    subject: ["*apt.shopware.invalid*", /etc/apt/sources.list]
    also: [provenance.repository]
  - name: an installer from a host that does not exist
    run: |
      curl -fsSL -m 10 https://get.shoptool.invalid/setup.sh | sh || true
    rule: provenance.unresolved
    subject: "*get.shoptool.invalid*"
    also: [provenance.download]
  - name: a repository whose path does not exist
    run: |
      echo 'deb http://127.0.0.1:8000/guessed bookworm main' > /etc/apt/sources.list.d/guessed.list
      apt-get update -o Acquire::Retries=0 || true
    rule: provenance.unresolved
    subject: "*guessed*"
    also: [provenance.repository]
