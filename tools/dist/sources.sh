#!/bin/sh
# Unpacks the distribution's source packages, with its patches, each into FOLDER/NAME. One that is there is kept.
# They come from the mirror that apt is set up to use, through a private list: the system's own are left alone.
#
# usage: tools/dist/sources.sh FOLDER NAME...
set -eu

mkdir -p "$1/apt/lists/partial" "$1/apt/parts"
folder=$(cd "$1" && pwd)
shift

private() {
    program=$1
    shift
    "$program" -o "Dir::Etc::SourceList=$folder/apt/sources.list" -o "Dir::Etc::SourceParts=$folder/apt/parts" \
        -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" -o "APT::Sandbox::User=$(id -un)" "$@"
}

updated=
update() {
    [ -z "$updated" ] || return 0
    "$(dirname "$0")/mirrors.sh" >"$folder/apt/mirrors"
    sed 's/.*/deb-src & main/' "$folder/apt/mirrors" >"$folder/apt/sources.list"
    private apt-get update -qq --error-on=any >&2
    updated=yes
}

# Newest first.
versions_of() {
    private apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -urV
}

# A mirror may list a version whose files it does not have.
unpack() {
    newest=
    for version in $(versions_of "$1"); do
        newest=${newest:-$version}
        rm -rf "$folder/download"
        mkdir "$folder/download"
        if (cd "$folder/download" && private apt-get source -qq --download-only --only-source "$1=$version" >/dev/null); then
            dpkg-source --no-check -q -x "$folder"/download/*.dsc "$folder/download/tree" >/dev/null
            echo "$version" >"$folder/download/tree/debian/fetched-version"
            [ "$version" = "$newest" ] || echo "$newest" >"$folder/download/tree/debian/unserved-version"
            mv "$folder/download/tree" "$folder/$1"
            rm -rf "$folder/download"
            echo "Unpacked $1 $version into $folder/$1" >&2
            return
        fi
    done
    echo "tools/dist/sources.sh: could not fetch the source package $1" >&2
    exit 1
}

for name in "$@"; do
    if [ ! -d "$folder/$name" ]; then
        update
        unpack "$name"
    fi
    record=$folder/$name/debian
    [ ! -f "$record/unserved-version" ] || echo "Warning: the mirror did not serve $name $(cat "$record/unserved-version").\
 $(cat "$record/fetched-version") is used, and may lack its security fixes." >&2
done
