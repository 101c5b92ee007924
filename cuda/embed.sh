#!/bin/sh
# Writes a C file that holds headers for the run-time compiler: pairs of strings, name and text, up to an
# empty name. Usage: embed.sh OUTPUT.c FOLDER NAME [FOLDER NAME]...
set -eu
output=$1
shift
{
    echo 'extern const char tf_library_sources[];'
    echo 'const char tf_library_sources[] = {'
    while [ $# -gt 0 ]; do
        printf '%s\0' "$2"
        cat "$1/$2"
        printf '\0'
        shift 2
    done | od -An -v -td1 | sed 's/[0-9] /&,/g; s/$/,/'
    echo '0};'
} >"$output"
