#!/bin/bash
# A dracut module that gives Ignition the config on the partition labelled OEM, which is where Flatcar keeps it.
# shellcheck disable=SC2154 # dracut sets the variables.

install() {
    inst_simple "$moddir/oem-config.service" "$systemdsystemunitdir/oem-config.service"
    systemctl --quiet --root "$initdir" add-requires ignition-complete.target oem-config.service
    # Ignition always has SELinux label what it wrote. This image has no policy, so there is nothing to do.
    printf '#!/bin/sh\ncat >/dev/null\n' >"$initdir/usr/bin/setfiles"
    chmod +x "$initdir/usr/bin/setfiles"
    inst_multiple cat
}
