# shellcheck shell=bash
# Functions that log in to a rescue system as a person would, by what its host's status says.

# trust_rescue_system HOST: takes the login from the status, and trusts the host key if it has the status's fingerprint.
trust_rescue_system() {
    local message pattern='ssh (root@[0-9.]+) .*(SHA256:[A-Za-z0-9+/]{43})' login fingerprint
    message=$(status "$1" message)
    [[ $message =~ $pattern ]] || die "the status has no ssh command and fingerprint: $message"
    login=${BASH_REMATCH[1]} fingerprint=${BASH_REMATCH[2]}
    echo "$login" >"$RUN/rescue-login"
    ssh-keyscan -T 60 -t ed25519 "${login#*@}" >"$RUN/rescue-host-key" 2>>"$RUN/ssh.log"
    expect "the host key's fingerprint" "$fingerprint" "$(ssh-keygen -l -f "$RUN/rescue-host-key" | cut -d ' ' -f 2)"
}

rescue_ssh() {
    ssh -n -F /dev/null -i "${KEY:-$RUN/ssh-key}" -o IdentitiesOnly=yes -o BatchMode=yes -o ConnectTimeout=60 \
        -o StrictHostKeyChecking=yes -o UserKnownHostsFile="$RUN/rescue-host-key" "$(<"$RUN/rescue-login")" "$@"
}

# [KEY=FILE] in_rescue COMMAND
in_rescue() { rescue_ssh "$1" 2>>"$RUN/ssh.log"; }

# Prints the ways to log in that the server offers. ssh lists them when it has none of its own left.
login_methods() { { rescue_ssh -o PubkeyAuthentication=no true 2>&1 || true; } | sed -n 's/.*Permission denied (\(.*\)).*/\1/p'; }
