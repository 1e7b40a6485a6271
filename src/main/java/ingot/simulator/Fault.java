package ingot.simulator;

/** What can be wrong with a simulated host. */
public enum Fault {
    BMC_SILENT,
    /** Nothing listens on the BMC's port. */
    BMC_PORT_CLOSED,
    /** The BMC accepts power commands and does nothing. */
    POWER_STUCK,
    MEDIA_UNLICENSED,
    /** The BMC takes an ISO's URL, and has no route to it. */
    MEDIA_UNREACHABLE,
    /** The BMC has no route to an ISO, and refuses it without saying why. */
    MEDIA_REFUSED,
    EJECT_FAILS,
    SECURE_BOOT,
    /** The BMC reports a fault, and the machine works all the same. */
    UNHEALTHY,
    /** The BMC reports an intrusion. The machine can be switched on all the same. */
    CHASSIS_OPEN,
    /** The BMC reports a power fault. The machine can be switched on all the same. */
    POWER_FAULT,
    /** Staged BIOS attributes are dropped at the next boot. */
    BIOS_LOCKED,
    NO_LINK,
    /** Another port than the declared one asks for an address. */
    OTHER_PORT_BOOTS,
    WRONG_BOOT_MODE,
    LOADER_HANGS,
    KERNEL_HANGS,
    /** The installer sees another serial and UUID than the BMC does. */
    OTHER_IDENTITY,
    /** The installer names no abilities and has none, like that of 0.1.0. */
    NO_ABILITIES,
    /** The installer sees no disk. */
    NO_DISK,
    /** A write or an erasure begins, and goes on until this is cleared. */
    WRITE_STALLS,
    WRITE_ERROR,
    INSTALL_NEVER_BOOTS,

    // These strike a cluster's member, and may come and go while it runs.
    /** Its first-boot configuration does not end. */
    SET_UP_HANGS,
    /** cloud-init ends with an error before it has installed the kubelet. */
    SET_UP_FAILS,
    /** Neither the kubelet nor kubeadm is installed. */
    KUBELET_MISSING,
    KUBELET_DISABLED,
    /** The kubelet is enabled, and exits whenever it starts. */
    KUBELET_CRASHES,
    /** The kubelet goes by another name than the host's, and asks for a certificate under that. */
    KUBELET_MISNAMED,
    API_NAME_UNKNOWN,
    /** The endpoint's name resolves, and nothing gets through to it. */
    API_FILTERED,
    CLOCK_OFF,
    /** In its preflight checks, before it has changed anything. */
    KUBEADM_FAILS,
    /** In its last phase: the Node is registered, and a control-plane host's etcd member votes. */
    KUBEADM_FAILS_LATE,
    NODE_NEVER_REGISTERS,
    NODE_NEVER_READY,

    // These are in the files of the host's secret, and so strike all who share it.
    SECRET_MISSING,
    WRONG_PASSWORD,

    // These are mistakes in the host's YAML. They come and go only when that is committed again.
    /** The BMC's name is under {@code .invalid}. Whoever reads it will ask a name server. */
    UNKNOWN_BMC_NAME,
    /** Needs Redfish over TLS. */
    WRONG_FINGERPRINT,
    /** Needs Redfish. */
    WRONG_SYSTEM_PATH,
    NO_DISK_MATCHES,
    SEVERAL_DISKS_MATCH
}
