# shellcheck shell=sh
# Fetches the toolkit, which has the programs and modules for a rescue or a burn-in, and unpacks it into memory.

export TOOLKIT=/usr/local/bin

# fetch_toolkit ROOT: succeeds once the toolkit is unpacked below ROOT, and otherwise prints why it is not.
fetch_toolkit() (
    [ ! -e toolkit.unpacked ] || return 0
    trap 'rm -f toolkit toolkit.cpio' EXIT
    refuse() { echo "$*" && exit 1; }
    [ -n "$(ordered toolkit.sha256)" ] || refuse "the daemon's boot files have no toolkit for this machine: build them again"
    curl -fsS --connect-timeout 10 --speed-limit 1 --speed-time 30 --retry 30 --retry-delay 2 --retry-max-time 90 \
        --retry-all-errors -o toolkit --url "$(ordered toolkit.url)" 2>toolkit.error ||
        refuse "could not download the toolkit: $(tail -n 1 toolkit.error)"
    # The download is plain HTTP, so nothing reads the file until it matches the order, which came over TLS.
    [ "$(sha256sum <toolkit | cut -d ' ' -f 1)" = "$(ordered toolkit.sha256)" ] || refuse "the toolkit has the wrong checksum"
    zstd -qd toolkit -o toolkit.cpio 2>toolkit.error || refuse "could not unpack the toolkit: $(last_words toolkit.error)"
    cpio -t <toolkit.cpio 2>/dev/null | grep -qF "modules/$(uname -r)/" ||
        refuse "the toolkit is for another kernel than $(uname -r): the boot files have changed since this boot"
    (cd "$1" && cpio -idu) <toolkit.cpio 2>toolkit.error || refuse "could not unpack the toolkit: $(last_words toolkit.error)"
    : >toolkit.unpacked
)
