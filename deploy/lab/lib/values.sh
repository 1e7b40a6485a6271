# shellcheck shell=bash
# Functions for scenarios whose template has a variable and a secret. Both have characters that need quoting.

VARIABLE=$'it\'s: "$HOME" #1\n- 007'
# shellcheck disable=SC2016 # This is the same text in YAML.
export VARS='vars: {text: "it'\''s: \"$HOME\" #1\n- 007"}'
SECRET_WORD=unguessable7Qx
SECRET="$SECRET_WORD \`'&%\" \\n"

# add_template FIELD: gives the profile the template on standard input, and the daemon the secret.
add_template() {
    cat >"$WORK/template"
    fields "$1: template" >>"$WORK/fleet.yaml"
    mkdir "$RUN/secrets/lab"
    printf %s "$SECRET" >"$RUN/secrets/lab/token"
}

expect_values() {
    await 200 "$1 has its secret" prints "$SECRET" on "$1" 'cat /etc/lab-secret'
    expect "$1's variable" "$VARIABLE" "$(on "$1" 'cat /etc/lab-variable')"
}

# Searches every commit, the plan, the metrics, the status, the logs and the data directory for the secret.
expect_no_leak() {
    local out=$RUN/output
    mkdir "$out"
    pull
    git -C "$RUN/fleet.git" log --all --patch >"$out/history"
    ingot plan "$WORK" >"$out/plan"
    curl -q -fsS --noproxy '*' "$SERVER/metrics" >"$out/metrics"
    ingot status "${API[@]}" --json >"$out/status" || [[ -s $out/status ]]
    check "the history names the secret's tag" grep -q secrets.lab.token "$out/history"
    expect "the files with the secret" "$RUN/secrets/lab/token" \
        "$(grep -rlaF "$SECRET_WORD" "$RUN"/{secrets,output,data,daemon*.log})"
}
