# shellcheck shell=bash
# Functions that set up a new user's site: a forge, and a fresh Debian that runs its own systemd and can't see the
# checkout.

FORGE=http://10.77.0.1:3000
FORGE_TOKEN=lab-token

# Serves the node image, and an empty repository that needs a login.
start_forge() {
    local web=$RUN/forge
    mkdir -p "$web/cgi-bin"
    git init -q --bare -b main "$web/repositories/fleet.git"
    ln -s "$LAB/site/git" "$web/cgi-bin/git"
    ln -s "$IMAGE" "$web/node.raw.zst"
    printf '/cgi-bin:%s\n' "ingot:$FORGE_TOKEN" "user:user-$FORGE_TOKEN" >"$RUN/forge.conf"
    in_background "$RUN/forge" busybox httpd -f -p "${FORGE#http://}" -h "$web" -c "$RUN/forge.conf"
}

# on_site COMMAND...: runs the command as root on the site's Debian. With ONLINE=yes, the command uses the network of
# the process that started the lab.
on_site() {
    local network=()
    [[ -z ${ONLINE:-} ]] || network=("--net=/proc/$PPID/ns/net")
    nsenter --target "$(<"$RUN/site-init")" --mount --pid --uts --ipc "${network[@]}" env -i PATH=/usr/sbin:/usr/bin "$@"
}

# as_user COMMANDS: runs the commands as the site's ordinary user, in a shell that stops at the first failure.
as_user() {
    on_site setpriv --reuid user --regid user --init-groups --reset-env env -C /home/user bash -euo pipefail -c "$1"
}

site_is_up() {
    is_running "$RUN/site.pid" || die "systemd-nspawn has stopped: $(<"$RUN/site.log")"
    local pid
    pid=$(<"$RUN/site.pid")
    tr -d ' ' <"/proc/$pid/task/$pid/children" >"$RUN/site-init"
    [[ $(cat "/proc/$(<"$RUN/site-init")/comm" 2>/dev/null) == systemd ]] &&
        on_site systemctl -q is-active multi-user.target 2>/dev/null
}

# Starts the site's Debian, which shares the scenario's network. Changes to its files go to an overlay, and the ingot
# package is put in its user's home directory.
start_site() {
    local root=$SITE_ROOT/root
    mkdir -p "$RUN"/site/{root,changes,work}
    # shellcheck disable=SC2016 # The inner shell expands them.
    in_background "$RUN/site" unshare --mount sh -c 'mount -t overlay -o "$0" overlay "$1" && shift && exec "$@"' \
        "lowerdir=$root,upperdir=$RUN/site/changes,workdir=$RUN/site/work" "$RUN/site/root" \
        env LD_LIBRARY_PATH="$root/usr/lib/x86_64-linux-gnu/systemd" "$root/usr/bin/systemd-nspawn" --boot --quiet \
        --directory "$RUN/site/root" --machine site --register no --keep-unit --link-journal no --console read-only \
        --resolv-conf copy-host
    await 120 "the site's systemd is up" site_is_up
    on_site sh -ec 'echo site >/etc/hostname; echo 127.0.0.1 localhost site >/etc/hosts; hostname site
        useradd -m -s /bin/bash user; echo "user ALL=NOPASSWD: ALL" >/etc/sudoers.d/user'
    as_user 'mkdir -m 700 .ssh'
    as_user 'umask 077; cat >.ssh/id_ed25519' <"$RUN/ssh-key"
    as_user 'cat >.ssh/id_ed25519.pub' <"$RUN/ssh-key.pub"
    as_user "cat >${PACKAGE##*/}" <"$PACKAGE"
    as_user 'cat >.git-credentials' <<<"http://user:user-$FORGE_TOKEN@${FORGE#http://}"
    as_user 'cat >.gitconfig' <<END
[user]
name = lab
email = lab@example.com
[credential]
helper = store
END
}

# blocks PAGE FIRST [LAST]: prints the page's sh code blocks from FIRST to LAST, unchanged. The first block is number 1.
blocks() {
    awk -v first="$2" -v last="${3:-$2}" '/^```/ { inside = $0 == "```sh"; n += inside; next }
        inside && n >= first && n <= last' "$1"
}
