# shellcheck shell=bash
# Loads every function that a scenario or a step may call.
set -euo pipefail
shopt -s inherit_errexit nullglob
: "${RUN:?start scenarios with deploy/lab/run}"

# shellcheck source=check.sh
. "$LAB/lib/check.sh"
# shellcheck source=process.sh
. "$LAB/lib/process.sh"
# shellcheck source=machines.sh
. "$LAB/lib/machines.sh"
# shellcheck source=evidence.sh
. "$LAB/lib/evidence.sh"
# shellcheck source=fleet.sh
. "$LAB/lib/fleet.sh"
# shellcheck source=values.sh
. "$LAB/lib/values.sh"
# shellcheck source=rescue.sh
. "$LAB/lib/rescue.sh"
# shellcheck source=neighbours.sh
. "$LAB/lib/neighbours.sh"
# shellcheck source=site.sh
. "$LAB/lib/site.sh"
# shellcheck source=cluster.sh
. "$LAB/lib/cluster.sh"
# shellcheck source=control-plane.sh
. "$LAB/lib/control-plane.sh"
