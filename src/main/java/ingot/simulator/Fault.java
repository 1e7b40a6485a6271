package ingot.simulator;

/** The faults that a simulated host can be given. */
public enum Fault {
    BMC_SILENT,
    /** Nothing listens on the BMC's port. */
    BMC_PORT_CLOSED,
    /** The BMC accepts power commands and does nothing. */
    POWER_STUCK,
    /** The BMC allows nothing but a change of the password, for as long as it has its first password. */
    PASSWORD_CHANGE_REQUIRED,
    /** The BMC refuses a new password that breaks {@link BmcAccount#RULE}. Over Redfish, it quotes the password. */
    PASSWORD_RULE,
    /** The BMC accepts a new password of any length, and keeps only its first 16 characters. */
    PASSWORD_TRUNCATED,
    /** The account lacks the right to change its password. */
    PASSWORD_CHANGE_FORBIDDEN,
    MEDIA_UNLICENSED,
    /** The BMC accepts an ISO's URL, but has no route to it. */
    MEDIA_UNREACHABLE,
    /** The BMC has no route to an ISO, and refuses it without saying why. */
    MEDIA_REFUSED,
    EJECT_FAILS,
    SECURE_BOOT,
    /** The BMC reports a fault, and a Redfish BMC also logs it. The machine works all the same. */
    UNHEALTHY,
    /** The BMC reports an intrusion. The machine can be switched on all the same. */
    CHASSIS_OPEN,
    /** The BMC reports a power fault. The machine can be switched on all the same. */
    POWER_FAULT,
    /** Staged BIOS attributes are dropped at the next boot. */
    BIOS_LOCKED,
    NO_LINK,
    /** The machine asks for an address on a port other than the declared one. */
    OTHER_PORT_BOOTS,
    WRONG_BOOT_MODE,
    LOADER_HANGS,
    KERNEL_HANGS,
    /** The installer sees a different serial and UUID than the BMC does. */
    OTHER_IDENTITY,
    /** The installer has none of the optional abilities and reports none, like the installer of 0.1.0. */
    NO_ABILITIES,
    /** The installer sees no disk. */
    NO_DISK,
    /** A write or an erasure begins, and does not end until this fault is cleared. */
    WRITE_STALLS,
    WRITE_ERROR,
    /** The first disk gives a read error halfway through a burn-in. */
    READ_ERROR,
    INSTALL_NEVER_BOOTS,

    // The following faults affect a member of a cluster, and may come and go while it runs.
    /** The host's first-boot configuration never ends. */
    SET_UP_HANGS,
    /** cloud-init ends with an error before it has installed the kubelet. */
    SET_UP_FAILS,
    /** Neither the kubelet nor kubeadm is installed. */
    KUBELET_MISSING,
    KUBELET_DISABLED,
    /** The kubelet is enabled, and exits whenever it starts. */
    KUBELET_CRASHES,
    /** The kubelet uses a name other than the host's, and asks for a certificate under that name. */
    KUBELET_MISNAMED,
    API_NAME_UNKNOWN,
    /** The name of the cluster's endpoint resolves, but no traffic gets through to it. */
    API_FILTERED,
    CLOCK_OFF,
    /** kubeadm fails in its preflight checks, before it has changed anything. */
    KUBEADM_FAILS,
    /** kubeadm fails in its last phase, when the Node is registered and a control-plane host's etcd member votes. */
    KUBEADM_FAILS_LATE,
    NODE_NEVER_REGISTERS,
    NODE_NEVER_READY,

    // The following faults are in the files of the host's secret, so they affect every host that shares the secret.
    SECRET_MISSING,
    WRONG_PASSWORD,

    // The following faults are mistakes in the host's YAML. Setting or clearing one takes effect only when the YAML is
    // committed again.
    /** The BMC's name is under {@code .invalid}. A daemon that reads this address will query a name server. */
    UNKNOWN_BMC_NAME,
    /** The pinned fingerprint is not the BMC's. This fault needs Redfish over TLS. */
    WRONG_FINGERPRINT,
    /** The address names a system that the BMC doesn't have. This fault needs Redfish. */
    WRONG_SYSTEM_PATH,
    NO_DISK_MATCHES,
    SEVERAL_DISKS_MATCH
}
