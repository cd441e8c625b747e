#!/bin/sh
# Prints "ADDRESS SUITE" for each of the distribution's own suites that apt is set up to use, the release's first.
#
# usage: tools/dist/mirrors.sh
set -eu

# shellcheck disable=SC1091 # the system's file
release=$(. /etc/os-release && echo "${VERSION_CODENAME:-}")

suites() {
    # shellcheck disable=SC2016 # apt expands them
    apt-get indextargets --format '$(REPO_URI) $(RELEASE)' "$@" 'Identifier: Packages' 'Component: main' |
        grep -E " $release(-updates|-security)?\$" | sort -s -u -k 2,2 | grep .
}

# Vendors name their suites after Debian's. apt knows a suite's origin only once it has fetched its lists.
if suites 'Origin: Debian' || suites --no-release-info; then
    exit
fi
echo "apt lists no mirror for the release \"$release\". Release builds need Debian." >&2
exit 1
