package ingot.decide;

import ingot.decide.firmware.FlashRules;
import ingot.decide.power.StopRules;
import ingot.fleet.FirmwareSpec;
import ingot.fleet.Profile;
import ingot.status.host.Flash;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The next thing to do for a host. Whatever the action is, any news about the host leads to a new decision. */
public sealed interface Action {
    enum Simple implements Action {
        /** Do nothing until there is news about the host. */
        REST,
        /** Decide again at once, because the record has changed. */
        AGAIN,
        /** Fetch from Git and push to it, then decide again. */
        SYNC,
        /** Delete the host's record. */
        FORGET
    }

    record Wait(Instant until) implements Action {}

    /** Stops a running machine. Only {@link StopRules} can create the permission that this needs. */
    record StopMachine(StopRules.Allowed permission) implements Action {}

    /** Gives a BMC a firmware file. Only {@link FlashRules} can create the permission that this needs. */
    record FlashFirmware(FlashRules.Allowed permission) implements Action {}

    /** Asks a BMC whether it could take that file now. */
    record CheckUpdate(FirmwareSpec.Part part, Profile.Image file) implements Action {}

    /** Asks a BMC how an update is going. */
    record ReadUpdate(Flash.Upload upload, @Nullable String task) implements Action {}

    /** Something that is sent to a BMC. */
    sealed interface Command {
        default boolean changes() {
            return this != Request.READ_POWER
                    && this != Request.READ_INVENTORY
                    && this != Request.READ_BIOS
                    && this != Request.READ_EVENTS;
        }

        default boolean changesPower() {
            return this == Request.POWER_ON || this instanceof Stop;
        }
    }

    /**
     * The two ways to stop a machine. They are not actions, so that no rule can send one without {@link StopMachine}.
     */
    enum Stop implements Command {
        SHUT_DOWN,
        FORCE_OFF
    }

    /** A request to the host's BMC. A request that changes something is sent only after the record has been saved. */
    enum Request implements Action, Command {
        READ_POWER,
        READ_INVENTORY,
        READ_BIOS,
        READ_EVENTS,
        STAGE_BIOS,
        RESTART_BMC,
        /** Gives the BMC's account the secret's current password. */
        CHANGE_PASSWORD,
        BOOT_NETWORK_ONCE,
        /** Sets one UEFI HTTP boot from a URL that ingot gives to the BMC. */
        BOOT_URL_ONCE,
        /** Sets one UEFI HTTP boot from the URL that the DHCP server gives. */
        BOOT_HTTP_ONCE,
        BOOT_DISK_ONCE,
        /** Empties the virtual CD drive, inserts the attempt's ISO, and sets one boot from it. */
        BOOT_MEDIA_ONCE,
        /** Ends a boot override that may have stayed in force. */
        END_OVERRIDE,
        EJECT_MEDIA,
        POWER_ON
    }

    /** Whether this action tells the BMC to change something, as opposed to reading or waiting. */
    default boolean changesMachine() {
        return this instanceof StopMachine
                || this instanceof FlashFirmware
                || (this instanceof Request request && request.changes());
    }
}
