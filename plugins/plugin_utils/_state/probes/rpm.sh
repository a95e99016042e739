# shellcheck shell=sh disable=SC2154
# Queries rpm's database. The controller sets $database.

query() { limit 600 rpm --dbpath "$database" --nosignature --nodigest -qa --qf "$1"; }

# rpm before 4.12 knows no recommendations.
weak=
rpm --querytags 2>/dev/null | grep -q RECOMMENDNAME && weak='[%{RECOMMENDNAME} ]'
ask rpm_packages query "%{NAME}\t%|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\t%{SOURCERPM}\t%{INSTALLTID}\t%{INSTALLTIME}\t\
%|RSAHEADER?{signed}|%|DSAHEADER?{signed}|%|SIGPGP?{signed}|%|SIGGPG?{signed}|\t\
[%{REQUIRENAME} ]$weak\t[%{PROVIDENAME} ]\t[%{CONFLICTNAME} ][%{OBSOLETENAME} ]\n"
ask rpm_files query '[%{=NAME} %{FILENAMES}\n]'
ask rpm_scripts query '\n== %{NAME}\n%|PREIN?{%{PREIN}}|\n%|POSTIN?{%{POSTIN}}|\n'
