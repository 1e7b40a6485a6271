package ingot.decide;

import java.time.Instant;

/** The one next thing to do for a host. Any news about the host also leads to a new decision. */
public sealed interface Action {
    enum Simple implements Action {
        /** Nothing, until there is news. */
        REST,
        /** The record has moved on: decide again at once. */
        AGAIN,
        /** Fetch and push, then decide again. */
        SYNC,
        /** Drop the record. */
        FORGET
    }

    record Wait(Instant until) implements Action {}

    /** A request to the host's BMC. One that changes something is sent only once the record is durable. */
    enum Request implements Action {
        READ_POWER,
        READ_INVENTORY,
        READ_BIOS,
        STAGE_BIOS,
        BOOT_NETWORK_ONCE,
        /** UEFI HTTP boot, from a URL that the BMC is given. */
        BOOT_URL_ONCE,
        /** UEFI HTTP boot, from the URL that DHCP gives. */
        BOOT_HTTP_ONCE,
        BOOT_DISK_ONCE,
        /** Empties the virtual CD drive, inserts the attempt's ISO, and sets one boot from it. */
        BOOT_MEDIA_ONCE,
        EJECT_MEDIA,
        POWER_ON,
        POWER_OFF,
        SHUT_DOWN;

        public boolean changes() {
            return this != READ_POWER && this != READ_INVENTORY && this != READ_BIOS;
        }

        boolean changesPower() {
            return this == POWER_ON || this == POWER_OFF || this == SHUT_DOWN;
        }
    }
}
