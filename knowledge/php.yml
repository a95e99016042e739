---
name: php
kinds:
  - kind: general_package
    names: [php*-cli]
    reason: Any script uses it.
settings:
  - files: [/etc/php/**, /etc/php.ini, /etc/php.d/*, /etc/php-fpm.d/*]
    line: '^\s*(?:php_\w+\[)?display_(?:startup_)?errors\]?\s*=\s*"?(?:on|1|true|stdout)'
    effect: debugging
    asked_by: (?:display|show)\w*[ _](?:its )?errors
    reason: PHP shows its errors to visitors.
  - files: [/etc/php/**, /etc/php.ini, /etc/php.d/*]
    line: '^\s*allow_url_include\s*=\s*"?(?:on|1|true)'
    effect: unsafe
    reason: PHP runs code from any URL.
  - files: ["**/*.php"]
    line: '\bphpinfo\s*\('
    within: anything
    certain: false
    effect: debugging
    asked_by: phpinfo
    reason: The page shows the server's settings and environment.
