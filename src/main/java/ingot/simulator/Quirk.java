package ingot.simulator;

/** The ways in which a simulated BMC can deviate from the standard, as some real BMCs are reported to. */
public enum Quirk {
    // Redfish: logins and paths.
    EIGHT_SESSIONS,
    /** A token is good for a few requests only. */
    TOKENS_DIE_EARLY,
    /** The account is locked for five minutes after five refused logins. Each further try restarts the five minutes. */
    LOCKS_ACCOUNT,
    /** The location of a new session is an absolute URL, with a host name other than the one that the client used. */
    ABSOLUTE_LOCATION,
    ROOT_WITHOUT_LINKS,
    REDIRECTS_TO_SLASH,
    REDIRECTS_LOGIN,

    // Redfish: the boot override.
    NEEDS_ETAG,
    /** The BMC gives a weak ETag in the body, and accepts it only without the weak mark. */
    REFUSES_WEAK_ETAG,
    /** The override must be written to the settings resource, and never to the system. */
    OVERRIDE_IN_SETTINGS,
    /** The system has a settings resource, which contains only a boot order. */
    SETTINGS_WITHOUT_OVERRIDE,
    /** A change must give the target, "enabled" and the mode together. */
    NEEDS_WHOLE_OVERRIDE,
    /** The BMC falls back to legacy boot if a change doesn't state the mode. */
    LOSES_BOOT_MODE,
    /** The BMC refuses an override while the machine is on, as if the machine were in its self-test. */
    NO_OVERRIDE_WHILE_ON,
    /** The BMC accepts the target Cd, but boots a virtual CD only for UsbCd. */
    CD_IS_USB,
    /** The BMC offers HTTP boot, but has no HttpBootUri. */
    NO_HTTP_BOOT_URL,

    // Both protocols.
    /** The BMC answers every second change of the boot device with "busy". */
    OFTEN_BUSY,
    REFUSES_SAME_POWER,

    // Redfish: power.
    /** The BMC refuses the first try of each power-on. */
    CONFLICT_BEFORE_ON,
    /** The first reading after a command is PoweringOn or PoweringOff. */
    POWER_IN_TRANSIT,
    /** The first reading after a command is null. */
    POWER_NULL_IN_TRANSIT,
    /** The BMC answers a reset with a task that is missing at first, then runs, and then ends. */
    RESET_IS_TASK,
    RESET_TYPES_IN_ACTION_INFO,

    // Redfish: inventory.
    /** Collections have one member on each page. */
    PAGES,
    BLANK_SERIAL,
    NO_NICS,
    MACS_IN_CAPITALS,
    /** The system has Links.Managers in place of Links.ManagedBy. */
    MANAGERS_LINK,
    /** The BMC lists a GPU board as a system beside the host. */
    SECOND_SYSTEM,

    // Redfish: virtual media. A BMC has virtual media only if it has one of the first two quirks.
    MEDIA_ON_SYSTEM,
    MEDIA_ON_MANAGER,
    FLOPPY_FIRST,
    MEDIA_BY_PATCH,
    /** The BMC refuses an insert with any property but Image, such as Inserted or WriteProtected. */
    INSERT_TAKES_IMAGE_ONLY,
    INSERT_NEEDS_PROTOCOL,
    /** An eject shows only at the second reading, and an insert before that fails. */
    SLOW_EJECT,
    KEEPS_EJECTED_IMAGE,

    // Redfish: BIOS attributes.
    /**
     * A change must name its apply time. The BMC answers with a job that waits for a boot, and refuses other changes
     * until then.
     */
    BIOS_JOB,
    /** The settings resource lists every attribute, changed or not. */
    BIOS_SETTINGS_LIST_ALL,

    // Redfish: firmware updates.
    /** The BMC has no multipart push, and only fetches a file. */
    PULL_ONLY,
    NO_CHUNKED_UPLOAD,
    /** A push is refused unless the client has set HttpPushUriTargetsBusy. */
    PUSH_NEEDS_CLAIM,
    /** A push must name the BIOS or the manager as its one target. */
    PUSH_NEEDS_TARGET,
    /** The BMC refuses a file that is no firmware in its answer to the push, and makes no task. */
    CHECKS_FILE_AT_UPLOAD,
    /** Only Location names the task, which vanishes once the file is staged or has failed. A job outlasts it. */
    UPDATE_IS_JOB,
    /** The answer to an update is no task, and names one only in the arguments of a message. */
    UPDATE_ANSWER_IS_NO_TASK,
    /** The task of a BIOS update stays Starting until the machine boots. */
    UPDATE_WAITS_FOR_BOOT,
    /** The monitor of a task is at the task's path and /Monitor. */
    MONITOR_BELOW_TASK,
    /** A finished task is deleted when its monitor is read. */
    MONITOR_DROPS_TASK,
    /** The update service shows the state of the last update in HPE's own property. */
    PROGRESS_IN_SERVICE,
    /** The BMC runs its new firmware only once a client has restarted it. */
    NO_RESTART_AFTER_UPDATE,
    /** The manager has no LastResetTime. */
    NO_RESET_TIME,
    /** While the BMC starts, it answers 401 where others answer 503. */
    UNAUTHORIZED_WHILE_STARTING,

    // IPMI.
    ONLY_SUITE_3,
    ONLY_SUITE_17,
    /** The BMC has Supermicro's manufacturer id, and needs Supermicro's code to boot a disk in UEFI mode. */
    OWN_UEFI_DISK,
    /** The BMC clears the boot flags after 60 s, unless that timer was stopped. */
    FLAGS_LAPSE
}
