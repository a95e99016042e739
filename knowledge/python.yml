---
name: python
serves:
  - line: '(?:http\.server\b.*\s(?:--directory|-d)[ =]|httpd\b.* -h |Handler, *directory=)["'']?(/[^\s;"'']+)'
    reason: The small servers of Python and BusyBox take their folder as an argument.
