# shellcheck shell=bash
# Runs the commands in a file as a further step of a scenario that `run --keep` has left running.
# shellcheck source=/dev/null
. "$RUN/environment"
# shellcheck source=helpers.sh
. "$LAB/lib/helpers.sh"

if is_running "$RUN/daemon.pid" && [[ $CHECKOUT/target/ingot-runner.jar -nt $RUN/daemon.pid ]]; then
    stop_daemon TERM
    start_daemon
fi
# shellcheck source=/dev/null
. "$1"
say "passed: $1"
