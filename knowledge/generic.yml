---
# What holds for a daemon of any name.
# A regular expression cannot be folded.
# yamllint disable rule:line-length
name: generic
kinds:
  - kind: scratch_word
    names: [test*, "*test", debug*, dbg, tmp*, temp, dummy*, scratch*, draft, try, trial, attempt, probe, junk, foo, wip, broken, old, orig, original,
            bak, bkp, copy, prev, previous, save, saved, new, disabled, unused, swp, swo, rej]
    reason: People call a thing this when they do not mean it to stay.
  - kind: served
    names: [/var/www/html, /srv/http]
    reason: Web servers hand these out unless told otherwise.
serves:
  - line: '(?:^|[{;])\s*(?:root|alias|document[_.-]?root|doc_?root|web_?root|[\w.]+\.document-root)\b[\s=*:]+["'']?(/[^\s;"'']+)'
    reason: The usual names for the folder that a web server hands out.
settings:
  - line: '(?:level|lvl|severity|priority|verbosity|log(?:ging)?(?:[_.-]?type)?|threshold)["'']?[\s=:>]+["'']?(?:log_)?(?:debug\d?|trace\d?|finest)\b|log\w*[_.\s-]?(?:level|type)\W+all\b'
    effect: debugging
    asked_by: &debugging debug|trac(?:e|ing)|verbose|log everything
    reason: It logs at the level for debugging.
  - line: '(?:debug|(?<![a-z])trace)[\w.-]*["'']?[\s=:>]+["'']?(?:true|yes|on|all|enabled?|debug|\*|1)["'';,\s]*(?:$|#|</)|^\s*debug;?\s*$|Environment=.*VERBOSE=[1-9]'
    effect: debugging
    asked_by: *debugging
    reason: It switches on debugging.
  - line: 'verbose[\w.-]*["'']?[\s=:>]+["'']?(?:true|yes|on|[4-9])\b|^\s*verbose;?\s*$|(?:level|verbosity)\W+verbose'
    effect: debugging
    certain: false
    asked_by: &logging debug|trac(?:e|ing)|verbose|\blog
    reason: It logs far more than usual.
  - line: '(?:log[_.\s-]?level|verb(?:ose|osity)?|debug[\w-]*)["'']?[\s=:>]+["'']?\d+\b'
    raises: true
    effect: debugging
    certain: false
    asked_by: &level debug|trac(?:e|ing)|verbose|level
    reason: It logs more than it did.
  - line: '(?:^\s*Exec\w+|(?:opts|options|args|arguments|flags|params|command)["'']?)\s*[=:].*[\s"''=](?:--?(?:debug|trace)(?![=\s](?:0|no|false|off))\b|-vv+\b|-dd+\b)'
    effect: debugging
    asked_by: *debugging
    reason: It starts the program with debugging on.
  - line: '(?:^\s*Exec\w+|(?:opts|options|args|arguments|flags|params|command)["'']?)\s*[=:].*[\s"''=]--verbose\b'
    effect: debugging
    certain: false
    asked_by: *logging
    reason: It starts the program in verbose mode.
  - line: '(?:log[_.\s-]?level|debug)["'']?[\s=:>]+["'']?(?:[7-9]|-1|10|99|255|65535)\b|(?:verb(?:osity)?|debug[_.\s-]?level)["'']?[\s=:>]+["'']?(?:[4-9]|\d\d+)\b'
    effect: debugging
    certain: false
    asked_by: *level
    reason: It logs far more than usual.
  - line: '^\W*[\w.-]*(?:log|trace|dump|data|store|state|db)[\w .-]*["'']?[\s=:>]+["'']?(?:file:)?/(?:var/)?tmp/'
    effect: trial
    asked_by: /tmp
    reason: It keeps its log or its data in a temporary folder.
  - line: '(?<![a-z])(?:pprof|profiling|dev(?:elopment)?[_.-]?mode)[\w.-]*["'']?[\s=:]+["'']?(?:true|yes|on|1)\b'
    effect: debugging
    asked_by: profil|develop
    reason: It switches on a mode for developers.
  - line: '(?:^|[\s"''.{=-])(?<!disable.)(?<!skip.)(?<!\bno.)(?:(?:require|enable|use|need)[_.-]?)?auth(?:entication|orization)?(?:[_.-]?(?:enabled?|required|mode|methods?|type))?["'']?[\s=:]+["'']?(?:no|off|false|none|0|disabled?)\b'
    effect: unsafe
    certain: false
    asked_by: &open anonym|guest|unauthenticated|anyone|anybody|everyone|public|(?:without|no|needs no) (?:an? )?(?:password|login|log-in|auth|credential|account|user)
    reason: It switches off authentication.
  - line: '(?:^|[\s"''.{=-])(?:(?:no|disable|skip|bypass)[_.-]?(?:auth|password|login)\w*|(?:allow|enable|permit)?[_.-]?(?:anon|guest|unauthenticated)[\w.-]*(?: ok)?)["'']?[\s=:]+["'']?(?:true|yes|on|1)\b|\s--(?:no-?auth|disable-auth)\b'
    effect: unsafe
    certain: false
    asked_by: *open
    reason: It lets people in without a login.
  - line: '(?:insecure|(?:skip|no|disable)[_.-]?(?:tls[_.-]?|ssl[_.-]?|cert[_.-]?)?(?:verif|check[_.-]?cert)|trust[_.-]?all)\w*["'']?[\s=:]+["'']?(?:true|yes|on|1)\b|\s--(?:insecure|no-check-certificate|no-verify)\b'
    effect: unsafe
    asked_by: &unchecked insecure|self-signed|unverified|without (?:verif|check)
    reason: It switches off a security check.
  - line: '^(?!.*(?:skip|disable|\bno)[_.-]?(?:(?:ssl|tls|cert)[_.-]?)?verif).*?(?<![a-z])(?:(?:ssl|tls|cert)[_.-]?)?(?:verify|reqcert|validate[_.-]?certs?)\w*["'']?[\s=:]+["'']?(?:no|false|off|none|never|0)\b'
    effect: unsafe
    certain: false
    asked_by: *unchecked
    reason: It switches off the check of certificates.
  - line: '(?:allow|permit|trust|white_?list|only_from|access|acl|networks|subnet)[\w.-]*\b.*?(?<![\d.])(?:0\.0\.0\.0/0|::/0|0/0)(?!\d)'
    effect: unsafe
    certain: false
    asked_by: &everybody anyone|anybody|anywhere|everyone|everywhere|public|internet|(?:any|all|every) (?:host|address|client|network|source)|0\.0\.0\.0
    reason: It lets in every address.
  - line: '^\s*["'']?(?:hosts? )?(?:allow|permit|trusted)(?![\w.-]*(?:overrid|method|header))[\w.-]*["'']?[\s=:\[]+(?:from )?["'']?(?:\*|all|any)["''\];,\s]*$'
    effect: unsafe
    certain: false
    asked_by: *everybody
    reason: It lets in everybody.
  - line: '^\W*[\w.-]*(?:ip|addr|address|client|source|src|host|net)s?["'']?[\s=:\[]+["'']?(?:0\.0\.0\.0/0|::/0)'
    names_block: true
    effect: unsafe
    certain: false
    asked_by: *everybody
    reason: It lets in every address.
  - line: '(?<![\d.])(?:0\.0\.0\.0/0|::/0)(?!\d)'
    replaces: '\d|localhost'
    effect: unsafe
    certain: false
    asked_by: *everybody
    reason: It now takes every address in place of one.
  - line: '^\W*(?:id|name|label|title|alias|job_name)["'']?[\s=:>]+["'']?(?:debug|te?mp|scratch|demo|trial)(?![a-z])'
    effect: trial
    certain: false
    asked_by: debug|te?mp\b|scratch|demo|trial
    reason: Its name says that it was made for a test.
  - line: '(?:log|dump|show|print)[\w.-]*(?:passw|secret|credential)\w*["'']?[\s=:>]+["'']?(?:true|yes|on|1)\b'
    effect: unsafe
    reason: It writes passwords to the log.
  - line: '^\W*[\w.-]*(?:allow|permit|accept|pass[_-]?through|origin|white_?list|filter)[\w.-]*["'']?[\s=:\[]+["'']?\^?\.[*+]\$?["''\];,\s]*$'
    effect: unsafe
    certain: false
    asked_by: *everybody
    reason: Its pattern lets everything through.
  - line: '^\s*["'']?(?:\w+[_.-])?(?:user(?:name)?|uid|run[_-]?as(?:[_-]?user)?|setuid)["'']?[\s=:]+["'']?(?:root|0)["'';,\s]*$'
    replaces: '^[^#;]*(?:user|uid|run[_-]?as)'
    effect: unsafe
    asked_by: &as_root \broot\b(?! (?:folder|director))
    reason: It runs the program as root, in place of its own account.
  - line: '(?:umask["'']?[\s=:]+["'']?0?00[01]?|(?:mode|mask|perm\w*|chmod)["'']?[\s=:]+["'']?[0F]?(?:777|666))(?![\dx])'
    effect: unsafe
    certain: false
    asked_by: 777|666|(?:any|every|all)(?:one|body| local| user)|world
    reason: It makes files that every user can write to.
  - line: '(?:^\s*[\[<][^\]>]*?|^\s*\S+[\s=:].*?|^\W*(?=[a-z\d]+(?:[_-](?:user|admin))?(?![\w.-])))(?<![a-z.])(?:test(?:ing|er|user|account|admin|key|site|host|share|job|db)?\d*|dummy|(?:te?mp|debug)[_-]?(?:user|admin|login|access))(?![a-z])(?!\s*[=:]?\s*(?:no|off|false|0)\b)(?! +-)'
    effect: trial
    certain: false
    asked_by: test|dummy
    reason: Its name says that it was made for a test.
  - line: '^\s*(?:\[|<)\W*(?:\w+\W+)?(?:debug|te?mp|scratch|demo)\W*[\]>]|^(?:debug|te?mp|demo)\w*:\S'
    effect: trial
    certain: false
    asked_by: debug|te?mp
    reason: Its name says that it was made for a test.
  - line: '\b(?:temporar(?:y|ily)(?! (?:file|dir|folder))|(?:remove|revert|delete) (?:me|this|later|after|before|when)|(?:for|while|during) (?:testing|debugging|troubleshooting)|FIXME|XXX|HACK)\b|^[^\w/$]*(?:(?-i:TE?MP|DEBUG)\b(?![/=,|])|(?:te?mp|debug)(?:\s*[:!-]\s|\s+(?:fix|hack|workaround|only|rule|access)\b|\s*$))'
    within: comments
    effect: trial
    asked_by: temporar
    reason: Its own comment says that it was not meant to stay.
