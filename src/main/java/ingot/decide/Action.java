package ingot.decide;

import ingot.decide.power.StopRules;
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

    /** Stops a running machine. Only {@link StopRules} can make the permission. */
    record StopMachine(StopRules.Allowed permission) implements Action {}

    /** Something that is sent to a BMC. */
    sealed interface Command {
        default boolean changes() {
            return this != Request.READ_POWER && this != Request.READ_INVENTORY && this != Request.READ_BIOS;
        }

        default boolean changesPower() {
            return this == Request.POWER_ON || this instanceof Stop;
        }
    }

    /** The ways to stop a machine. Neither is an action by itself: only {@link StopMachine} is. */
    enum Stop implements Command {
        SHUT_DOWN,
        FORCE_OFF
    }

    /** A request to the host's BMC. One that changes something is sent only once the record is durable. */
    enum Request implements Action, Command {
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
        POWER_ON
    }

    /** Whether this is a command to the BMC, and not a reading or a wait. */
    default boolean changesMachine() {
        return this instanceof StopMachine || (this instanceof Request request && request.changes());
    }
}
