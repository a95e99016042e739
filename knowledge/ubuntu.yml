---
# What Ubuntu's servers add to Debian: the message of the day, the Pro client, command-not-found and snapd.
name: ubuntu
noise:
  - subjects:
      - /var/cache/motd-news
      - /var/lib/landscape/landscape-sysinfo.cache
      - /var/lib/ubuntu-release-upgrader/release-upgrade-available
      - /var/lib/update-manager/meta-release*
      - /var/lib/update-notifier/dpkg-run-stamp
      - /var/lib/update-notifier/fsck-at-reboot
      - /var/lib/update-notifier/hwe-eol
      - /var/lib/update-notifier/package-data-downloads/partial
      - /var/lib/update-notifier/tmp.*
      - /var/lib/update-notifier/updates-available
      - /var/log/landscape/sysinfo.log
    holds: data
    reason: Each login, and each run of apt, refreshes what the message of the day shows.
  - subjects: [/var/lib/command-not-found/commands.db*, /var/cache/swcatalog/**, /var/lib/swcatalog/**, /var/lib/PackageKit/transactions.db]
    owner: root
    holds: data
    reason: apt's hooks index the package lists.
  - subjects:
      - /run/ubuntu-advantage
      - /run/ubuntu-advantage/apt-news/**
      - /run/ubuntu-advantage/candidate-version
      - /run/ubuntu-advantage/flags/**
      - /run/ubuntu-advantage/notices/**
      - /var/lib/ubuntu-advantage/apt-esm/**
      - /var/lib/ubuntu-advantage/jobs-status.json
      - /var/lib/ubuntu-advantage/messages/**
      - /var/lib/ubuntu-advantage/notices/**
      - /var/lib/ubuntu-advantage/status.json
    holds: data
    reason: The Pro client's timer and apt hook keep their news and caches, also without a subscription.
  - subjects: [/var/log/ubuntu-advantage*.log, /var/log/apport.log]
    changes: [added]
    owner: root
    holds: data
    reason: Ubuntu's own tools start their logs on first use.
  - subjects: [/var/cache/snapd/commands.db, /var/cache/snapd/names, /var/cache/snapd/sections, /var/lib/snapd/state.json, /var/lib/snapd/maintenance.json]
    owner: root
    holds: data
    reason: snapd keeps its catalogue and the times of its tries to refresh. A snap itself is a file and a mount.
  - subjects: [/var/lib/fwupd/metadata/**, /var/lib/fwupd/pending.db, /var/cache/fwupd/**, /var/cache/fwupdmgr,
               /var/cache/private/fwupdmgr/**, /run/motd.d, /run/motd.d/85-fwupd]
    holds: data
    reason: fwupd's timer refreshes its list of firmware.
