---
name: python
serves:
  - line: '(?:http\.server\b.*\s(?:--directory|-d)[ =]|httpd\b.* -h |Handler, *directory=)["'']?(/[^\s;"'']+)'
    here: 'http\.server'
    reason: The small servers of Python and BusyBox take their folder as an argument.
noise:
  - subjects: ["**/__pycache__", "**/__pycache__/*.pyc"]
    holds: data
    reason: Python compiles what it imports.
  - subjects: ["**/.python_history"]
    changes: [added, changed]
    holds: data
    reason: Its prompt keeps a history, which is still searched for secrets.
