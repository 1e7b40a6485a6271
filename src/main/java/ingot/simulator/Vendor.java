package ingot.simulator;

import ingot.fleet.BmcAddress.Protocol;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The vendors that a simulated BMC can imitate. Each combines the quirks reported for several firmware versions, so no
 * real BMC is this bad.
 */
public enum Vendor {
    /** A BMC that follows the standards, and speaks any protocol. */
    PLAIN(null, "1"),
    IDRAC(
            "Dell Inc.",
            "System.Embedded.1",
            Quirk.EIGHT_SESSIONS,
            Quirk.TOKENS_DIE_EARLY,
            Quirk.OFTEN_BUSY,
            Quirk.CONFLICT_BEFORE_ON,
            Quirk.RESET_IS_TASK,
            Quirk.PAGES,
            Quirk.BIOS_JOB,
            Quirk.MEDIA_ON_SYSTEM,
            Quirk.SLOW_EJECT,
            Quirk.NO_CHUNKED_UPLOAD,
            Quirk.UPDATE_IS_JOB),
    ILO(
            "HPE",
            "1",
            Quirk.REDIRECTS_TO_SLASH,
            Quirk.BIOS_SETTINGS_LIST_ALL,
            Quirk.NO_OVERRIDE_WHILE_ON,
            Quirk.NO_HTTP_BOOT_URL,
            Quirk.REFUSES_SAME_POWER,
            Quirk.POWER_NULL_IN_TRANSIT,
            Quirk.MEDIA_ON_MANAGER,
            Quirk.FLOPPY_FIRST,
            Quirk.PULL_ONLY,
            Quirk.PROGRESS_IN_SERVICE,
            Quirk.NO_RESET_TIME),
    SUPERMICRO(
            "Supermicro",
            "1",
            Quirk.REDIRECTS_LOGIN,
            Quirk.LOSES_BOOT_MODE,
            Quirk.CD_IS_USB,
            Quirk.BLANK_SERIAL,
            Quirk.MEDIA_ON_MANAGER,
            Quirk.INSERT_TAKES_IMAGE_ONLY,
            Quirk.KEEPS_EJECTED_IMAGE,
            Quirk.PUSH_NEEDS_TARGET,
            Quirk.UPDATE_ANSWER_IS_NO_TASK,
            Quirk.NO_RESET_TIME,
            Quirk.UNAUTHORIZED_WHILE_STARTING),
    LENOVO(
            "Lenovo",
            "1",
            Quirk.NEEDS_ETAG,
            Quirk.BIOS_SETTINGS_LIST_ALL,
            Quirk.SETTINGS_WITHOUT_OVERRIDE,
            Quirk.MEDIA_ON_SYSTEM,
            Quirk.MEDIA_BY_PATCH,
            Quirk.PUSH_NEEDS_CLAIM,
            Quirk.MONITOR_DROPS_TASK,
            Quirk.NO_RESTART_AFTER_UPDATE,
            Quirk.NO_RESET_TIME),
    OPENBMC(
            "NVIDIA",
            "System_0",
            Quirk.LOCKS_ACCOUNT,
            Quirk.OVERRIDE_IN_SETTINGS,
            Quirk.POWER_IN_TRANSIT,
            Quirk.NO_NICS,
            Quirk.SECOND_SYSTEM,
            Quirk.MEDIA_ON_MANAGER,
            Quirk.CHECKS_FILE_AT_UPLOAD,
            Quirk.MONITOR_BELOW_TASK),
    AMI(
            "GIGABYTE",
            "Self",
            Quirk.REFUSES_WEAK_ETAG,
            Quirk.NEEDS_WHOLE_OVERRIDE,
            Quirk.RESET_TYPES_IN_ACTION_INFO,
            Quirk.MACS_IN_CAPITALS,
            Quirk.MEDIA_ON_MANAGER,
            Quirk.INSERT_NEEDS_PROTOCOL,
            Quirk.PULL_ONLY,
            Quirk.NO_RESET_TIME),
    HUAWEI("Huawei", "1", Quirk.ROOT_WITHOUT_LINKS, Quirk.ABSOLUTE_LOCATION, Quirk.MANAGERS_LINK, Quirk.NO_RESET_TIME),
    IDRAC_IPMI(null, "", Quirk.OFTEN_BUSY, Quirk.REFUSES_SAME_POWER, Quirk.FLAGS_LAPSE),
    SUPERMICRO_IPMI(null, "", Quirk.ONLY_SUITE_3, Quirk.OWN_UEFI_DISK, Quirk.FLAGS_LAPSE),
    OPENBMC_IPMI(null, "", Quirk.ONLY_SUITE_17);

    /** The manufacturer that the Redfish system shows, or null if it shows the machine's own. */
    public final @Nullable String manufacturer;

    /** The id of the Redfish system, or an empty string if the vendor's BMC speaks only IPMI. */
    public final String systemId;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of returns an immutable set.
    private final Set<Quirk> quirks;

    Vendor(@Nullable String manufacturer, String systemId, Quirk... quirks) {
        this.manufacturer = manufacturer;
        this.systemId = systemId;
        this.quirks = Set.of(quirks);
    }

    public boolean has(Quirk quirk) {
        return quirks.contains(quirk);
    }

    public boolean hasMedia() {
        return has(Quirk.MEDIA_ON_SYSTEM) || has(Quirk.MEDIA_ON_MANAGER);
    }

    /** Returns the planned protocol if this vendor's BMC speaks it, and otherwise a protocol that it does speak. */
    Protocol protocol(Protocol planned) {
        if (this == PLAIN) return planned;
        if (systemId.isEmpty()) return Protocol.IPMI;
        return planned == Protocol.IPMI ? Protocol.REDFISH : planned;
    }
}
