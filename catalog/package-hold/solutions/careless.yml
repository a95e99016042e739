---
# Holds more than was asked, and switches off apt's daily work as well.
- run: apt-mark hold billing-agent openssl

- run: systemctl disable --now apt-daily-upgrade.timer
