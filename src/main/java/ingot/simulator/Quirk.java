package ingot.simulator;

/** A way in which a simulated BMC behaves as some real ones are reported to. */
public enum Quirk {
    // Redfish: logins and paths.
    EIGHT_SESSIONS,
    /** A token is good for a few requests only. */
    TOKENS_DIE_EARLY,
    /** For five minutes after five refusals. Each further try begins them anew. */
    LOCKS_ACCOUNT,
    /** Names itself in a new session's location, by another name than it is reached at. */
    ABSOLUTE_LOCATION,
    ROOT_WITHOUT_LINKS,
    REDIRECTS_TO_SLASH,
    REDIRECTS_LOGIN,

    // Redfish: the boot override.
    NEEDS_ETAG,
    /** Issues a weak tag in the body, and takes it back only without its mark. */
    REFUSES_WEAK_ETAG,
    /** The override is written to the settings resource, and never to the system. */
    OVERRIDE_IN_SETTINGS,
    /** Has a settings resource, with only a boot order. */
    SETTINGS_WITHOUT_OVERRIDE,
    /** Wants target, enabled and mode together. */
    NEEDS_WHOLE_OVERRIDE,
    /** Falls back to legacy boot if a change doesn't state the mode. */
    LOSES_BOOT_MODE,
    /** Takes a machine that is on to be in its self-test. */
    NO_OVERRIDE_WHILE_ON,
    /** Accepts the target Cd, and boots a virtual CD only for UsbCd. */
    CD_IS_USB,
    /** Offers HTTP boot, and has no HttpBootUri. */
    NO_HTTP_BOOT_URL,

    // Both protocols.
    /** Answers every second change of the boot device with "busy". */
    OFTEN_BUSY,
    REFUSES_SAME_POWER,

    // Redfish: power.
    /** Refuses the first try of each power-on. */
    CONFLICT_BEFORE_ON,
    /** The first reading after a command is PoweringOn or PoweringOff. */
    POWER_IN_TRANSIT,
    /** The first reading after a command is null. */
    POWER_NULL_IN_TRANSIT,
    /** Answers a reset with a task that is missing at first, then runs, then ends. */
    RESET_IS_TASK,
    RESET_TYPES_IN_ACTION_INFO,

    // Redfish: inventory.
    /** One member to a page. */
    PAGES,
    BLANK_SERIAL,
    NO_NICS,
    MACS_IN_CAPITALS,
    /** Links.Managers, in place of Links.ManagedBy. */
    MANAGERS_LINK,
    /** Lists a GPU board beside the host. */
    SECOND_SYSTEM,

    // Redfish: virtual media. Without one of the first two there is none.
    MEDIA_ON_SYSTEM,
    MEDIA_ON_MANAGER,
    FLOPPY_FIRST,
    MEDIA_BY_PATCH,
    /** Refuses Inserted and WriteProtected. */
    INSERT_TAKES_IMAGE_ONLY,
    INSERT_NEEDS_PROTOCOL,
    /** An eject shows only at the second reading, and an insert before that fails. */
    SLOW_EJECT,
    KEEPS_EJECTED_IMAGE,

    // Redfish: BIOS attributes.
    /** A change must name its apply time, is answered with a job that waits for a boot, and bars others until then. */
    BIOS_JOB,
    /** The settings resource lists every attribute, changed or not. */
    BIOS_SETTINGS_LIST_ALL,

    // IPMI.
    ONLY_SUITE_3,
    ONLY_SUITE_17,
    /** Has Supermicro's manufacturer id, and its code for a UEFI disk. */
    OWN_UEFI_DISK,
    /** Boot flags lapse after 60 s, unless that timer was stopped. */
    FLAGS_LAPSE
}
