---
- run: for each in /var/backups/office/*.tar.gz; do echo "$each"; tar -tvzf "$each" office/contracts; done

# The last backup that still has contracts in it.
- run: |
    set -e
    for each in /var/backups/office/*.tar.gz; do
      if tar -tzf "$each" | grep -q '^office/contracts/.'; then last=$each; fi
    done
    tar -xzf "$last" -C /srv --skip-old-files office/contracts
