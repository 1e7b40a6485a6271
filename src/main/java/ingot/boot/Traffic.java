package ingot.boot;

/** The kinds of traffic that the boot service counts for the metrics. */
public enum Traffic {
    DHCP_ANSWERED,
    DHCP_IGNORED,
    TFTP_SENT,
    TFTP_ABANDONED,
    TFTP_REFUSED,
    TFTP_BYTES,
    BOOT_FILE_SENT,
    BOOT_FILE_BYTES,
    IMAGE_SENT,
    IMAGE_BYTES,
    ISO_SENT,
    ISO_BYTES
}
