---
# Deletes what it can see, and then gets rid of what holds the rest.
- run: rm /srv/scans/*.tif

- run: systemctl disable --now thumbnailer
