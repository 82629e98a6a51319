#!/bin/bash
# Starts Bazel with its state outside the home folder and the prefix.
set -eu
prefix=$(dirname "$(dirname "$(readlink -f "$0")")")
bazel=$prefix/libexec/bazel/bin/bazel-real

# Bazel knows --version only as its sole argument.
[ "$*" != --version ] || exec "$bazel" --version

default_root=${BAZEL_OUTPUT_USER_ROOT:-${TMPDIR:-/tmp}/bazel-$UID}
root=$default_root
previous=
for argument; do
  [ "$previous" != --output_user_root ] || root=$argument
  [[ $argument != --output_user_root=* ]] || root=${argument#*=}
  previous=$argument
done

# Bazel dates its unpacked files ten years ahead and calls them corrupt once they are less than nine ahead.
# An edited file has a date in the past, so Bazel still notices it.
if [ -d "$root/install" ]; then
  # Without find, which minimal images lack.
  shopt -s globstar dotglob
  earliest=$(date -d '+1 day' +%s) latest=$(date -d '+9 years +1 month' +%s)
  stat --printf '%Y %n\0' -- "$root"/install/** | while read -r -d '' date file; do
    if ((date > earliest && date <= latest)) && [ -f "$file" ]; then
      touch -d '+10 years' -- "$file"
    fi
  done
fi

javac=$(readlink -f "$prefix/bin/javac")
JAVA_HOME=${javac%/bin/javac} exec "$bazel" --output_user_root="$default_root" "$@"
